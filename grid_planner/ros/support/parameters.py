"""Groups of settings as ROS parameters that change live."""

from collections.abc import Callable
from typing import Generic

from rcl_interfaces.msg import (
    FloatingPointRange,
    IntegerRange,
    ParameterDescriptor,
    SetParametersResult,
)
from rclpy.exceptions import ParameterException
from rclpy.node import Node
from rclpy.parameter import Parameter

from grid_planner.errors import InputError, printable
from grid_planner.settings import Option, OptionsT


class Parameters(Generic[OptionsT]):
    """Declares a parameter for each setting of `kind`. `values` holds the last good ones.

    `apply` is given the new values and the names that were set, and may refuse them by raising
    `InputError`. A bad value at start-up raises that too, since a default in its place could be
    the wrong robot's.
    """

    def __init__(
        self, node: Node, kind: type[OptionsT], apply: Callable[[OptionsT, set[str]], None]
    ) -> None:
        self._node, self._apply = node, apply
        given = {}
        for name, option in kind.options().items():
            try:
                given[name] = node.declare_parameter(name, option.default, _describe(option)).value
            except ParameterException as error:
                raise InputError(f"{name} must be {option.valid}") from error
        self.values = kind(**given)
        node.add_on_set_parameters_callback(self._on_set)

    def _on_set(self, parameters: list[Parameter]) -> SetParametersResult:
        known = self.values.options()
        changes = {each.name: each.value for each in parameters if each.name in known}
        try:
            if changes:
                values = self.values.changed(**changes)
                self._apply(values, set(changes))
                self.values = values
        except InputError as error:
            self._node.get_logger().error(f"parameter refused: {printable(error)}")
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)


def _describe(option: Option) -> ParameterDescriptor:
    # Dynamic typing lets 1 stand for 1.0; `Option.check` does the type check.
    described = ParameterDescriptor(
        description=option.help, additional_constraints=option.valid, dynamic_typing=True
    )
    if option.limits and isinstance(option.default, float):
        low, high = map(float, option.limits)
        described.floating_point_range = [FloatingPointRange(from_value=low, to_value=high)]
    elif option.limits:
        low, high = option.limits
        described.integer_range = [IntegerRange(from_value=low, to_value=high, step=1)]
    return described
