/* Shapes, their outlines and their paints. See table.h. */

KEYWORDS(origin, ORIGIN_TOP_LEFT, ORIGIN_BOTTOM_LEFT, ORIGIN_CENTER)
KEYWORDS(connect, CONNECT_4, CONNECT_8)

FIELD(F_COLOR, "color", "The main paint", TYPE_PAINT, COLOR(0xffffffff))
FIELD(F_STROKE, "stroke", "The outline's paint (default none)", TYPE_PAINT)
FIELD(F_THICKNESS, "thickness", "The width of a line or an outline", TYPE_LENGTH, NOT_NEGATIVE,
      NUMBER(1))
FIELD(F_CAP, "cap", "How lines end", ONE_OF("butt", "round", "square"), KEYWORD(0))
FIELD(F_JOIN, "join", "How lines turn corners", ONE_OF("miter", "round", "bevel"), KEYWORD(0))
FIELD(F_DASH, "dash", "The lengths of dashes and gaps, in turn", TYPE_LENGTH, NOT_NEGATIVE,
      LIST(0, LIMIT_DASHES))
FIELD(F_OPACITY, "opacity", "Multiplies the paint", TYPE_NUMBER, RANGE(0, 1), NUMBER(1))
FIELD(F_AA, "aa", "Smooth edges; false fills by pixel centres", BOOLEAN(true))
FIELD(F_TRANSFORM, "transform", "a,b,c,d,e,f as in an SVG matrix", TYPE_NUMBER, LIST(6, 6))
FIELD(F_ORIGIN, "origin", "Where 0,0 is; y goes up from all but top-left", ORIGINS,
      KEYWORD(ORIGIN_TOP_LEFT))
FIELD(F_CLIP, "clip", "x,y,w,h on the screen; nothing is drawn outside", TYPE_LENGTH, LIST(4, 4))
FIELD(F_X, "x", "The position, across", TYPE_LENGTH, AXIS_X, NUMBER(0), .flags = FIELD_BOX)
FIELD(F_Y, "y", "The position, down", TYPE_LENGTH, AXIS_Y, NUMBER(0), .flags = FIELD_BOX)
FIELD(F_W, "w", "The width", TYPE_LENGTH, AXIS_X, NOT_NEGATIVE, .flags = FIELD_BOX)
FIELD(F_H, "h", "The height", TYPE_LENGTH, AXIS_Y, NOT_NEGATIVE, .flags = FIELD_BOX)
FIELD(F_R, "r", "The radius", TYPE_LENGTH, NOT_NEGATIVE)
FIELD(F_RX, "rx", "The radius across", TYPE_LENGTH, NOT_NEGATIVE)
FIELD(F_RY, "ry", "The radius down", TYPE_LENGTH, NOT_NEGATIVE)
FIELD(F_RADIUS, "radius", "Rounds the corners", TYPE_LENGTH, NOT_NEGATIVE, NUMBER(0))
FIELD(F_FEATHER, "feather", "Fades over this distance inward from the edge", TYPE_LENGTH,
      NOT_NEGATIVE, NUMBER(0))
FIELD(F_FALLOFF, "falloff", "The shape of the fade", ONE_OF("linear", "squared"), KEYWORD(0))
FIELD(F_START, "start", "Where it begins, clockwise from 12 o'clock", TYPE_ANGLE, NUMBER(0))
FIELD(F_END, "end", "Where it ends", TYPE_ANGLE, NUMBER(360))
FIELD(F_PIE, "pie", "Fills the sector", BOOLEAN(false))
FIELD(F_POINTS, "points", "The corners, as in \"0,0 5,0 5,5\"", TYPE_POINT, LIST(2, LIMIT_POINTS))
FIELD(F_RULE, "rule", "What is inside where edges cross", RULES, KEYWORD(0))
FIELD(F_SNAP, "snap", "Moves each corner to its pixel's centre", BOOLEAN(false))
FIELD(F_D, "d", "SVG path data", TYPE_PATH)
FIELD(F_PATH_RULE, "rule", "What is inside where edges cross", RULES, KEYWORD(1))
FIELD(F_VIEWBOX, "viewbox", "The x,y,w,h of the shape's own space that is fitted into x y w h",
      TYPE_NUMBER, LIST(4, 4))
FIELD(F_TOLERANCE, "tolerance", "How far a channel may be from the seed's", TYPE_INTEGER,
      RANGE(0, 255), NUMBER(0))
FIELD(F_CONNECT, "connect", "How many neighbours a pixel has", ONE_OF("4", "8"), KEYWORD(CONNECT_4))
FIELD(F_CLEAR_COLOR, "color", "The new canvas", TYPE_PAINT, COLOR(0xff000000))
FIELD(F_POLYGONS, "polygons", "Each has points, and may have color and stroke", TYPE_FACE,
      LIST(0, LIMIT_POINTS))
FIELD(F_WIREFRAME, "wireframe", "Draws the boundaries alone", BOOLEAN(false))
FIELD(F_MESH_ORIGIN, "origin", "Where 0,0 is; y goes up from all but top-left", ORIGINS,
      KEYWORD(ORIGIN_CENTER))
FIELD(F_MESH_COLOR, "color", "The polygons' paint (default: a palette of 20)", TYPE_PAINT)
FIELD(F_VERTICES, "points", "Each is x,y,z; larger z is nearer", TYPE_VERTEX, LIST(1, LIMIT_POINTS))
FIELD(F_FROM, "from", "Where offset 0 is", TYPE_POINT)
FIELD(F_TO, "to", "Where offset 1 is", TYPE_POINT)
FIELD(F_CENTER, "center", "The middle", TYPE_POINT)
FIELD(F_ANGLE, "angle", "Where offset 0 is, clockwise from 12 o'clock", TYPE_ANGLE, NUMBER(0))
FIELD(F_STOPS, "stops", "Each is a colour, or [offset, colour]", TYPE_STOP, RANGE(0, 1),
      LIST(2, LIMIT_STOPS))
FIELD(F_EXTEND, "extend", "What lies past the ends", ONE_OF("pad", "repeat", "reflect"), KEYWORD(0))
FIELD(F_IMAGE, "image", "A loaded image's name", TYPE_NAME, .flags = FIELD_NAMES_IMAGE)
FIELD(F_ANCHOR, "anchor", "Where a copy's top left is (default: the shape's first point)",
      TYPE_POINT)

SHARED(OP_DRAWS, F_COLOR, F_STROKE, F_THICKNESS, F_CAP, F_JOIN, F_DASH, F_OPACITY, F_AA,
       F_TRANSFORM, F_ORIGIN, F_CLIP)

NODE(OP_FILL, fill, "Paints the whole canvas; objects stay",
     "fill color='linear-gradient(#123, #000)'", SHAPE, .without = FIELDS(OUTLINE))
NODE(OP_CLEAR, clear, "Resets the canvas and removes every object", "clear",
     .optional = FIELDS(F_CLEAR_COLOR))
NODE(OP_PIXEL, pixel, "One pixel", "pixel x=10 y=10 color=red", SHAPE, .optional = FIELDS(F_X, F_Y))
NODE(OP_RECT, rect, "A rectangle, with a corner at x y",
     "rect x=10 y=10 w=80 h=40 radius=8 color=teal", SHAPE, .required = FIELDS(F_W, F_H),
     .optional = FIELDS(F_X, F_Y, F_RADIUS, F_FEATHER, F_FALLOFF))
NODE(OP_CIRCLE, circle, "A disc around x y", "circle x=50% y=50% r=120 feather=60 color=orange",
     SHAPE, .required = FIELDS(F_R), .optional = FIELDS(F_X, F_Y, F_FEATHER, F_FALLOFF))
NODE(OP_ELLIPSE, ellipse, "An ellipse around x y",
     "ellipse x=50% y=50% rx=120 ry=60 color=none stroke=gold", SHAPE,
     .required = FIELDS(F_RX, F_RY), .optional = FIELDS(F_X, F_Y))
NODE(OP_ARC, arc, "A line along a circle around x y, or a sector",
     "arc spinner x=50% y=50% r=40 end=270 thickness=8 cap=round spin=1s", SHAPE,
     .required = FIELDS(F_R), .optional = FIELDS(F_X, F_Y, F_START, F_END, F_PIE))
NODE(OP_LINE, line, "A line through two points or more",
     "line points='10,10 90,40 170,10' thickness=3 dash=8,4", SHAPE, .required = FIELDS(F_POINTS),
     .optional = FIELDS(F_SNAP))
NODE(OP_POLYGON, polygon, "A polygon, which may be concave or cross itself",
     "polygon points='50,0 80,90 0,35 100,35 20,90' color=gold", SHAPE,
     .required = FIELDS(F_POINTS), .optional = FIELDS(F_RULE, F_SNAP))
NODE(OP_PATH, path, "An SVG path", "path d='M12 2 2 22h20z' viewbox=0,0,24,24 w=96 h=96",
     TILE_SHAPE, .required = FIELDS(F_D), .optional = FIELDS(F_PATH_RULE, F_VIEWBOX, BOX, F_TILE),
     .payload = F_D)
NODE(OP_FLOOD, flood, "Fills the canvas around x y, as far as that pixel's colour goes",
     "flood x=5 y=5 color=navy", OP_DRAWS, .optional = FIELDS(F_X, F_Y, F_TOLERANCE, F_CONNECT),
     .without = FIELDS(OUTLINE))
NODE(OP_MESH, mesh, "3D polygons, of which each pixel shows the nearest",
     "mesh polygons:='[{\"points\":[[0,0,0],[90,0,9],[0,90,9]]}]'", SHAPE,
     .required = FIELDS(F_POLYGONS),
     .optional = FIELDS(F_WIREFRAME, F_VIEWBOX, BOX, F_MESH_ORIGIN, F_MESH_COLOR),
     .payload = F_POLYGONS, .without = FIELDS(F_CAP, F_JOIN, F_DASH))
PART(PART_LINEAR, "linear", "A gradient along from and to",
     .required = FIELDS(F_FROM, F_TO, F_STOPS), .optional = FIELDS(F_EXTEND))
PART(PART_RADIAL, "radial", "A gradient outward from center",
     .required = FIELDS(F_CENTER, F_R, F_STOPS), .optional = FIELDS(F_EXTEND))
PART(PART_CONIC, "conic", "A gradient around center", .required = FIELDS(F_CENTER, F_STOPS),
     .optional = FIELDS(F_ANGLE, F_EXTEND))
PART(PART_PATTERN, "pattern", "A loaded image, repeated", .required = FIELDS(F_IMAGE),
     .optional = FIELDS(F_ANCHOR))
PART(PART_FACE, "polygon", "One polygon of a mesh", .required = FIELDS(F_VERTICES),
     .optional = FIELDS(F_MESH_COLOR, F_STROKE))
