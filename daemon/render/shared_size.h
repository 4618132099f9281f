#pragma once

#include "render/view.h"

/*
 * Gives the values of neighbouring tiles of one type the size that suits them all, and has those
 * drawn again that had another. It needs each tile's `fitted_size`, so call it once all are drawn.
 */
void view_share_sizes(struct view *view);
