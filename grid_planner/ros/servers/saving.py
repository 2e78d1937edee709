"""The service `~/save_request`."""

import os
from collections.abc import Callable
from pathlib import Path
from threading import Event

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from std_srvs.srv import Trigger

from grid_planner.errors import PlanningError, printable
from grid_planner.ros.dispatcher import Dispatcher
from grid_planner.ros.servers.pool import RequestPool


class SaveService:
    """Writes in the pool, since a large map takes seconds. `folder` gives `request_folder`."""

    def __init__(
        self, node: Node, pool: RequestPool, dispatcher: Dispatcher, folder: Callable[[], str]
    ) -> None:
        self._log, self._pool = node.get_logger(), pool
        self._dispatcher, self._folder = dispatcher, folder
        group = ReentrantCallbackGroup()
        node.create_service(Trigger, "~/save_request", self._save, callback_group=group)

    async def _save(self, call: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        def work() -> tuple[bool, str]:
            assert request
            try:
                return True, str(request.save(folder))
            except OSError as error:
                return False, f"cannot write in {folder}: {error.strerror}; set request_folder"

        if (request := self._dispatcher.last_request) is None:
            response.message = "nothing has been planned yet"
            return response
        home = os.path.join(os.environ.get("ROS_HOME") or "~/.ros", "grid_planner")
        folder = Path(os.path.expanduser(self._folder().strip() or home)).absolute()
        try:
            response.success, response.message = await self._pool.run(work, Event())
        except PlanningError as error:
            response.message = f"{error.code}: {error}"
        self._log.info(printable(f"save_request: {response.message}"))
        return response
