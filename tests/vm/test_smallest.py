"""The build with every switch off, which has no libudev, on a real driver."""

import pytest

from vm.rig import PATIENCE

pytestmark = pytest.mark.xdist_group("guest")


def test_it_draws_and_hears_its_display_come_and_go(rig):
    rig.load("bochs")
    rig.spawn("daemon", "/build/smallest/scanoutd --socket /run/scanout.sock")
    rig.run(f"scanout --wait {PATIENCE} fill color=teal")
    rig.await_color((0, 128, 128))
    rig.unbind()
    rig.await_info(connected=False)
    rig.bind()
    rig.await_info(connected=True)
    rig.await_color((0, 128, 128))
    assert "cannot listen" not in rig.log()
