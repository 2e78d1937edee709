// What differs between the Nav2 of Humble, of Jazzy and Kilted, and of Lyrical.
#pragma once

#include <memory>
#include <string>

#include "nav2_core/global_planner.hpp"
#ifdef NAV2_HUMBLE
#include "nav2_core/exceptions.hpp"
#else
#include "nav2_core/planner_exceptions.hpp"
#endif

namespace grid_planner_nav2
{

#ifdef NAV2_LYRICAL
using Parent = nav2::LifecycleNode::WeakPtr;
#else
using Parent = rclcpp_lifecycle::LifecycleNode::WeakPtr;
#endif

// Throws Nav2's exception for one of the node's codes.
[[noreturn]] inline void fail(const std::string & code, const std::string & reason)
{
  const std::string text = code + ": " + reason;
#ifndef NAV2_HUMBLE
  // Nav2 gives up at once on StartOccupied and GoalOccupied, though the obstacle may soon leave.
  if (code == "no_path" || code == "start_occupied" || code == "goal_occupied") {
    throw nav2_core::NoValidPathCouldBeFound(text);
  }
  if (code == "start_outside_map") {throw nav2_core::StartOutsideMapBounds(text);}
  if (code == "goal_outside_map") {throw nav2_core::GoalOutsideMapBounds(text);}
  if (code == "timeout") {throw nav2_core::PlannerTimedOut(text);}
  if (code == "cancelled") {throw nav2_core::PlannerCancelled(text);}
#endif
  throw nav2_core::PlannerException(text);  // UNKNOWN, which starts the recoveries too.
}

}  // namespace grid_planner_nav2
