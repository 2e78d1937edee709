# Makes the manual's pictures; `make pictures` runs it. The benchmark draws speed.png.
# rviz.png and rviz_classroom.png are screenshots of demo.launch.xml.
set -e
grid-planner compare examples/rooms.txt --image docs/searches.gif \
    --algorithms astar dijkstra bfs greedy jps theta_star
grid-planner plan examples/maze.txt --connectivity 4 --no-smooth --image docs/maze.png
grid-planner demo --image docs/floor_plan.png
python docs/parking.py
