"""The keepout mask, from its message to the map's frame."""

from collections.abc import Callable

from builtin_interfaces.msg import Time
from nav_msgs.msg import OccupancyGrid
from rclpy.node import Node

from grid_planner.errors import InputError, NoTransform
from grid_planner.grid import Grid
from grid_planner.ros.inputs.grids import GridSubscription
from grid_planner.ros.inputs.snapshots import SnapshotBuilder
from grid_planner.ros.inputs.transforms import Transforms
from grid_planner.ros.support import convert


class KeepoutSubscriber:
    """A mask in another frame than the map's is placed once, as soon as TF can do that.

    Until then, and after a mask that is refused, the last good one holds.
    """

    def __init__(
        self,
        node: Node,
        snapshots: SnapshotBuilder,
        transforms: Transforms,
        warn: Callable[[str], None],
    ) -> None:
        self._snapshots, self._transforms, self._warn = snapshots, transforms, warn
        self._mask: tuple[Grid, str] | None = None
        self._placed_in: str | None = None
        self.problem: str | None = None
        self.subscription = GridSubscription(node, "keepout_filter_mask", self._on_mask)

    def place(self) -> None:
        """Call often, since the map's frame and the transform may come after the mask."""
        target = self._snapshots.store.frame
        if self._mask is None or self._placed_in == target:
            return
        mask, frame = self._mask
        if frame and target and frame != target:
            corner = convert.Stamped(convert.to_pose(*mask.origin), frame, Time())
            try:
                origin = convert.planar(self._transforms.convert(corner, target).pose)
            except NoTransform as error:
                self.problem = f"the keepout mask is not in force: {error}"
                return
            mask, frame = Grid(mask.data, mask.resolution, origin, mask.binary), target
        with self._snapshots.editing() as store:
            store.set_keepout(mask, frame)
        self._placed_in, self.problem = target, None

    def _on_mask(self, message: OccupancyGrid) -> None:
        odd: list[str] = []
        try:
            mask = convert.to_grid(message, odd)
        except InputError as error:
            self._warn(f"keepout mask refused: {error}")
            return
        if odd:
            self._warn("the keepout mask holds values outside -1 to 100, which are taken as 100")
        self._mask, self._placed_in = (mask, convert.frame_name(message.header.frame_id)), None
        self.place()
