from rclpy.task import Future

from grid_planner.ros.support.threads import CallbackQueue


def test_a_callback_that_raises_strands_no_other(rig):
    errors, last = [], Future()
    callbacks = CallbackQueue(rig.node, errors.append)
    callbacks.post(lambda: 1 / 0)
    callbacks.post(lambda: last.set_result(None))
    rig.wait(last.done, "the second callback")
    assert [type(error) for error in errors] == [ZeroDivisionError]
