"""`~/controls`: the server side of RViz's interactive markers."""

from collections.abc import Callable, Iterable
from typing import Any

from rclpy.node import Node
from rclpy.parameter import Parameter
from std_srvs.srv import Trigger
from visualization_msgs.msg import InteractiveMarkerFeedback, InteractiveMarkerUpdate
from visualization_msgs.srv import GetInteractiveMarkers

from grid_planner.ros.controls.widgets import Button, Menu, Placed
from grid_planner.ros.support.topics import advertise, subscribe

DEPTH = 100  # As RViz's client has.


class ControlServer:
    """Offers controls, and acts on them through the node's own parameters and services.

    Args:
        offer: Gives the controls as they are now. A click on any other is ignored.
        on_connect: Called when an RViz starts, and after its Reset, which has blanked its maps.
        on_refusal: Given the reason if a parameter or a service refuses.
    """

    def __init__(
        self,
        node: Node,
        offer: Callable[[], Iterable[Placed]],
        on_connect: Callable[[], None],
        on_refusal: Callable[[str], None],
    ) -> None:
        self._node, self._offer = node, offer
        self._on_connect, self._on_refusal = on_connect, on_refusal
        self._sent: dict[str, Placed] = {}
        self._sequence = 0
        self._updates = advertise(node, InteractiveMarkerUpdate, "~/controls/update", DEPTH)
        subscribe(node, InteractiveMarkerFeedback, "~/controls/feedback", self._act, DEPTH)
        node.create_service(GetInteractiveMarkers, "~/controls/get_interactive_markers", self._list)

    def caller(self, service: str) -> Callable[[], None]:
        """A function for a button, which calls this Trigger service. Make it once."""
        client = self._node.create_client(Trigger, service)

        def report(future: Any) -> None:
            if not future.result().success:
                self._on_refusal(future.result().message)

        return lambda: client.call_async(Trigger.Request()).add_done_callback(report)

    def tick(self) -> None:
        if self._updates.get_subscription_count():
            self._send_changes()

    def _send_changes(self) -> None:
        before, self._sent = self._sent, {each.widget.name: each for each in self._offer()}
        if before != self._sent:
            self._sequence += 1
            changed = [each for name, each in self._sent.items() if before.get(name) != each]
            update = InteractiveMarkerUpdate(
                server_id=self._node.get_fully_qualified_name(),
                seq_num=self._sequence,
                type=InteractiveMarkerUpdate.UPDATE,
                markers=[each.marker() for each in changed],
                erases=sorted(before.keys() - self._sent.keys()),
            )
            self._updates.publish(update)

    def _list(
        self, request: GetInteractiveMarkers.Request, response: GetInteractiveMarkers.Response
    ) -> GetInteractiveMarkers.Response:
        self._send_changes()
        response.sequence_number = self._sequence
        response.markers = [each.marker() for each in self._sent.values()]
        self._on_connect()
        return response

    def _act(self, click: InteractiveMarkerFeedback) -> None:
        if click.event_type not in (click.BUTTON_CLICK, click.MENU_SELECT):
            return
        widget = {each.widget.name: each.widget for each in self._offer()}.get(click.marker_name)
        if isinstance(widget, Button) and click.event_type == click.BUTTON_CLICK:
            widget.press()
        elif isinstance(widget, Menu) and 0 < click.menu_entry_id <= len(widget.choices):
            value = list(widget.choices)[click.menu_entry_id - 1]
            (result,) = self._node.set_parameters([Parameter(widget.name, value=value)])
            if not result.successful:
                self._on_refusal(result.reason)
