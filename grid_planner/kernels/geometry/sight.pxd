from grid_planner.kernels.grid_graph cimport GridGraph

cdef struct Point:
    double x
    double y

cdef struct Sight:
    double cost  # Infinite if the segment crosses a blocked cell.
    bint is_tight  # One of its cells is blocked, or lies beside one that is.

cdef struct Walk:
    int cell
    int columns, rows  # How many boundaries of each kind are left to cross.
    int step_x, step_y
    double t_column, t_row  # Where the next ones are crossed: 0 at the start, 1 at the end.
    double per_column, per_row

cdef double distance(Point a, Point b) noexcept nogil
cdef Point between(Point a, Point b, double share) noexcept nogil
cdef bint is_on_map(GridGraph graph, Point point) noexcept nogil
cdef Sight look(GridGraph graph, Point a, Point b) noexcept nogil
cdef Py_ssize_t end_of_straight(double[:, ::1] xy, Py_ssize_t first) noexcept nogil
