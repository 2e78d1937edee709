// A Nav2 planner that hands each request to the grid_planner node. It does no planning itself.
// docs/nav2.md describes the exchange, and grid_planner/ros/servers/plugin.py is its other end.

#include <chrono>
#include <cmath>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <random>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "distro.hpp"
#include "json.hpp"
#include "pluginlib/class_list_macros.hpp"
#include "rclcpp/rclcpp.hpp"
#include "rcpputils/scope_exit.hpp"
#include "sent_costmap.hpp"
#include "std_msgs/msg/float64_multi_array.hpp"
#include "std_msgs/msg/u_int8_multi_array.hpp"

namespace grid_planner_nav2
{

using geometry_msgs::msg::PoseStamped;
using nav_msgs::msg::Path;
using Request = std_msgs::msg::UInt8MultiArray;
using Answer = std_msgs::msg::Float64MultiArray;
using Clock = std::chrono::steady_clock;  // A paused simulator must not make a wait endless.
using Seconds = std::chrono::duration<double>;
using Cancelled = std::function<bool ()>;

constexpr int kVersion = 1;
constexpr std::chrono::milliseconds kPoll{10};  // How often a wait looks for a cancel.
constexpr Seconds kRepeat{0.2};  // Of silence, after which a request is first sent again.
constexpr double kBytesPerSecond = 1e7;  // A large costmap is given this long to arrive.
enum Label {kId, kCode, kReason, kLabels};  // The labels of an answer's dimensions.

class Planner : public nav2_core::GlobalPlanner
{
public:
  void configure(
    const Parent & parent, std::string name, std::shared_ptr<tf2_ros::Buffer>,
    std::shared_ptr<nav2_costmap_2d::Costmap2DROS> costmap) override
  {
    // As the base class, since Lyrical's node has factories of its own.
    std::shared_ptr<rclcpp_lifecycle::LifecycleNode> node = parent.lock();
    costmap_ = costmap;
    clock_ = node->get_clock();
    read_parameters(node->get_node_parameters_interface()->get_parameter_overrides(), name + ".");

    // Latched, so that nothing is lost while the two ends discover each other.
    const auto qos = rclcpp::QoS(1).reliable().transient_local();
    rclcpp::PublisherOptions out;
    rclcpp::SubscriptionOptions in;
    out.use_intra_process_comm = in.use_intra_process_comm = rclcpp::IntraProcessSetting::Disable;
    // Answers are read by the thread that waits for them, and never by planner_server's executor.
    in.callback_group = group_ =
      node->create_callback_group(rclcpp::CallbackGroupType::MutuallyExclusive, false);
    requests_ = rclcpp::create_publisher<Request>(node, node_name_ + "/plugin/request", qos, out);
    answers_ = rclcpp::create_subscription<Answer>(
      node, node_name_ + "/plugin/answer", qos,
      [this](Answer::ConstSharedPtr answer) {answer_ = answer;}, in);
    executor_ = std::make_unique<rclcpp::executors::SingleThreadedExecutor>();
    executor_->add_callback_group(group_, node->get_node_base_interface());
  }

  void activate() override {}
  void deactivate() override {}

  void cleanup() override
  {
    executor_.reset();
    answers_.reset();
    requests_.reset();
    costmap_.reset();
  }

#if defined(NAV2_HUMBLE)
  Path createPlan(const PoseStamped & start, const PoseStamped & goal) override
  {
    return plan({start, goal}, [] {return false;});
  }
#elif defined(NAV2_LYRICAL)
  Path createPlan(
    const PoseStamped & start, const PoseStamped & goal,
    const std::vector<PoseStamped> & viapoints, Cancelled cancelled) override
  {
    std::vector<PoseStamped> poses{start, goal};
    poses.insert(poses.begin() + 1, viapoints.begin(), viapoints.end());
    return plan(poses, cancelled);
  }
#else
  Path createPlan(const PoseStamped & start, const PoseStamped & goal, Cancelled cancelled) override
  {
    return plan({start, goal}, cancelled);
  }
#endif

private:
  // They are read once. Reading one during a request could deadlock with a call that sets one.
  void read_parameters(
    const std::map<std::string, rclcpp::ParameterValue> & parameters, const std::string & prefix)
  {
    for (const auto & [full_name, value] : parameters) {
      if (full_name.rfind(prefix, 0) != 0 || full_name == prefix + "plugin") {
        continue;
      }
      const std::string name = full_name.substr(prefix.size());
      const auto type = value.get_type();
      if (name == "node") {
        node_name_ = value.get<std::string>();
      } else if (name == "timeout") {
        timeout_ = Seconds(
          type == rclcpp::PARAMETER_INTEGER ? value.get<int64_t>() : value.get<double>());
        if (!(timeout_.count() >= 0.5 && timeout_.count() <= 3600)) {
          fail("bad_input", full_name + " must be from 0.5 to 3600 seconds");
        }
      } else if (type == rclcpp::PARAMETER_DOUBLE) {
        settings_[name] = json::number(value.get<double>());
      } else if (type == rclcpp::PARAMETER_INTEGER || type == rclcpp::PARAMETER_BOOL) {
        settings_[name] = rclcpp::to_string(value);
      } else {
        settings_[name] = json::text(rclcpp::to_string(value));
      }
    }
  }

  // `poses` are the start, any viapoints and the goal, in the costmap's frame.
  Path plan(const std::vector<PoseStamped> & poses, const Cancelled & cancelled)
  {
    // However this ends, the node must stop, and one that starts later must not find it latched.
    const auto close = rcpputils::make_scope_exit(
      [this] {
        if (rclcpp::ok()) {requests_->publish(to_message({{"close", json::text(id_)}}, {}));}
      });
    auto answer = ask(poses, false, cancelled);
    if (answer->layout.dim[kCode].label == "resend") {
      answer = ask(poses, true, cancelled);
    }
    if (const auto & code = answer->layout.dim[kCode].label; code != "ok") {
      fail(code, answer->layout.dim[kReason].label);
    }
    return to_path(answer->data);
  }

  Answer::ConstSharedPtr ask(
    const std::vector<PoseStamped> & poses, bool whole, const Cancelled & cancelled)
  {
    const Request request = make_request(poses, whole, cancelled);
    requests_->publish(request);
    const Seconds transfer{request.data.size() / kBytesPerSecond};
    Seconds repeat = kRepeat + transfer;
    for (auto heard = Clock::now(); Clock::now() - heard < timeout_ + transfer; ) {
      check(cancelled);
      executor_->spin_once(kPoll);
      const auto answer = std::exchange(answer_, nullptr);
      if (answer && answer->layout.dim.size() >= kLabels && answer->layout.dim[kId].label == id_) {
        if (answer->layout.dim[kCode].label != "working") {
          return answer;
        }
        heard = Clock::now();
      } else if (Clock::now() - heard > repeat) {
        // Fast DDS takes up to 3 s to notice that the last message on a topic was lost.
        requests_->publish(request);
        repeat *= 2;
      }
    }
    const std::string topic = requests_->get_topic_name();
    fail(
      "timeout", requests_->get_subscription_count() ?
      "nothing has answered on " + topic + " for " + json::number(timeout_.count()) + " s" :
      "nothing listens on " + topic + "; run: ros2 launch grid_planner nav2.launch.xml");
  }

  // One message holds the request, the footprint and what has changed in the costmap.
  Request make_request(const std::vector<PoseStamped> & poses, bool whole, const Cancelled & cancelled)
  {
    auto lock = lock_costmap(cancelled);
    const auto & map = *costmap_->getCostmap();
    const size_t width = map.getSizeInCellsX(), height = map.getSizeInCellsY();
    const json::Fields geometry{
      {"frame", json::text(costmap_->getGlobalFrameID())},
      {"size", json::numbers(width, height)},
      {"resolution", json::number(map.getResolution())},
      {"origin", json::numbers(map.getOriginX(), map.getOriginY())}};
    whole = whole || geometry != geometry_;
    const auto windows =
      whole ? sent_.replace(map.getCharMap(), width, height) : sent_.update(map.getCharMap());
    const auto footprint = costmap_->getRobotFootprint();
    lock.unlock();

    json::Fields fields = geometry_ = geometry;
    fields["base"] = json::text(whole ? "" : id_);
    fields["id"] = json::text(id_ = std::to_string(++count_));
    fields["settings"] = json::object(settings_);
    std::vector<std::string> stops, corners, places;
    for (const auto & stamped : poses) {
      const auto & p = stamped.pose.position;
      const auto & q = stamped.pose.orientation;
      stops.push_back(json::numbers(p.x, p.y, q.x, q.y, q.z, q.w));
    }
    for (const auto & corner : footprint) {
      corners.push_back(json::numbers(corner.x, corner.y));
    }
    for (const auto & window : windows) {
      places.push_back(json::numbers(window.column, window.row, window.width, window.height));
    }
    fields["poses"] = json::list(stops);
    fields["footprint"] = json::list(corners);
    fields["windows"] = json::list(places);
    return to_message(fields, sent_.cut(windows));
  }

  // A clear leaves the costmap blank until its next update, and may come after planner_server's
  // own wait for that.
  std::unique_lock<nav2_costmap_2d::Costmap2D::mutex_t> lock_costmap(const Cancelled & cancelled)
  {
    for (const auto began = Clock::now(); Clock::now() - began < timeout_; ) {
      if (std::unique_lock lock(*costmap_->getCostmap()->getMutex()); costmap_->isCurrent()) {
        return lock;
      }
      check(cancelled);
      std::this_thread::sleep_for(kPoll);
    }
    fail("timeout", "the costmap is not up to date");
  }

  static Request to_message(json::Fields fields, std::vector<uint8_t> costs)
  {
    fields["version"] = std::to_string(kVersion);
    Request request;
    request.layout.dim.emplace_back().label = json::object(fields);
    request.data = std::move(costs);
    return request;
  }

  static void check(const Cancelled & cancelled)
  {
    if (cancelled() || !rclcpp::ok()) {
      fail("cancelled", "the request was cancelled");
    }
  }

  // `values` are x, y and yaw for each pose.
  Path to_path(const std::vector<double> & values) const
  {
    Path path;
    path.header.frame_id = costmap_->getGlobalFrameID();
    path.header.stamp = clock_->now();
    path.poses.resize(values.size() / 3);
    const double * value = values.data();
    for (auto & stamped : path.poses) {
      stamped.header = path.header;
      stamped.pose.position.x = value[0];
      stamped.pose.position.y = value[1];
      stamped.pose.orientation.z = std::sin(value[2] / 2);
      stamped.pose.orientation.w = std::cos(value[2] / 2);
      value += 3;
    }
    return path;
  }

  std::string node_name_ = "grid_planner";
  Seconds timeout_{2.0};  // Of silence from the node.
  json::Fields settings_;

  std::shared_ptr<nav2_costmap_2d::Costmap2DROS> costmap_;
  rclcpp::Clock::SharedPtr clock_;
  rclcpp::CallbackGroup::SharedPtr group_;
  rclcpp::Publisher<Request>::SharedPtr requests_;
  rclcpp::Subscription<Answer>::SharedPtr answers_;
  std::unique_ptr<rclcpp::Executor> executor_;
  Answer::ConstSharedPtr answer_;

  // It starts at random, so that no other instance or earlier run uses the same ids.
  uint64_t count_ = uint64_t{std::random_device{}()} << 32;
  std::string id_;  // Of the last request, whose costmap is `sent_` and lies at `geometry_`.
  SentCostmap sent_;
  json::Fields geometry_;
};

}  // namespace grid_planner_nav2

PLUGINLIB_EXPORT_CLASS(grid_planner_nav2::Planner, nav2_core::GlobalPlanner)
