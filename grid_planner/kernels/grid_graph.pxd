cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t

# Costs on Nav2's scale.
cpdef enum:
    MAX_COST = 252  # The highest that is passable.
    INSCRIBED = 253  # The robot would overlap something.
    OBSTACLE = 254
    NO_INFORMATION = 255

cdef enum:
    # One step on free ground. Searches add integers, so that equal routes tie exactly.
    STRAIGHT = 1048576
    DIAGONAL = 1482912
    # Every step costs a multiple of this, which leaves a label its lowest four bits.
    GRAIN = 16
    # A kind of ground is a cost, plus 256 for each unit by which its terrain exceeds 1.
    KINDS = 9 * 256
    # Stands for no cell. It is on the border, so no search reaches it.
    NOWHERE = 0

cdef inline int64_t free_length(int64_t columns, int64_t rows, bint diagonals) noexcept nogil:
    """The cost of going so far over free ground."""
    cdef int64_t diagonal = min(columns, rows) if diagonals else 0
    return (columns + rows) * STRAIGHT - diagonal * (2 * STRAIGHT - DIAGONAL)

cdef inline bint is_diagonal(int direction) noexcept nogil:
    return direction & 1

cdef inline int turned(int direction, int eighths) noexcept nogil:
    """The direction so many eighths of a turn to the left."""
    return (direction + eighths) & 7

cdef inline int straight_first(int number) noexcept nogil:
    """For 0 to 7, the four straight directions and then the four diagonal ones."""
    return (2 * number + (number >> 2)) & 7

cdef inline int bit(int direction) noexcept nogil:
    """The set of directions that holds only this one."""
    return 1 << direction

cdef inline bint includes(int directions, int direction) noexcept nogil:
    return directions >> direction & 1

cdef inline bint is_open(uint8_t cost, uint8_t open_unknown) noexcept nogil:
    """`open_unknown` is NO_INFORMATION where unknown ground may be crossed, and else 0."""
    return (cost <= MAX_COST) | (cost == open_unknown)

@cython.final
cdef class GridGraph:
    cdef readonly object bordered, history
    cdef bytes terrain
    cdef readonly int stride, width, height, size, connectivity
    cdef readonly double multiplier, unknown_weight
    cdef object move_array
    cdef unsigned int serial  # Tells this graph from any other.
    cdef const uint8_t *costs
    cdef const uint8_t *terrains
    # The low byte has a bit for each legal direction, and the high one the spread of costs around.
    cdef uint16_t *moves
    cdef int directions  # Which of those bits count.
    cdef int gentle_below, even_below  # Spreads.
    cdef uint8_t open_unknown
    cdef int[8] dx, dy, offsets
    cdef double[KINDS] weights
    cdef int64_t[2][KINDS] half_steps
    cdef int64_t dearest_step

    cpdef int cell(self, int column, int row) noexcept nogil
    cdef void weigh(self) noexcept

    cdef inline bint is_passable(self, int cell) noexcept nogil:
        return is_open(self.costs[cell], self.open_unknown)

    cdef inline bint has_terrain(self) noexcept nogil:
        return self.terrains != NULL

    cdef inline Py_ssize_t kind(self, Py_ssize_t cell, bint has_terrain) noexcept nogil:
        """The index of a cell's ground in `weights` and `half_steps`.

        `has_terrain` is passed in so that a hot loop can test it once, and not for each cell.
        """
        return self.costs[cell] + (256 * (self.terrains[cell] - 1) if has_terrain else 0)

    cdef inline double weight(self, int cell) noexcept nogil:
        """What a cell length of this ground costs; infinite where it is blocked."""
        return self.weights[self.kind(cell, self.has_terrain())]

    cdef inline bint can_step(self, int cell, int direction) noexcept nogil:
        return includes(self.moves[cell] & self.directions, direction)

    cdef inline bint is_even(self, int moves) noexcept nogil:
        """Whether a cell with these moves weighs the same as its eight neighbours."""
        return moves >> 8 < self.even_below

    cdef inline bint is_gentle(self, int moves) noexcept nogil:
        """Whether they are all passable, and so alike that no best route turns there by 90°."""
        return moves >> 8 < self.gentle_below

    cdef inline int neighbour(self, int cell, int direction) noexcept nogil:
        return cell + self.offsets[direction]

    cdef inline int64_t half_step(self, Py_ssize_t cell, bint diagonal, bint has_terrain) noexcept nogil:
        """The cost between a cell's centre and its edge or corner."""
        return self.half_steps[diagonal][self.kind(cell, has_terrain)]

    cdef inline int64_t step_cost(self, int cell, int direction) noexcept nogil:
        cdef bint diagonal = is_diagonal(direction)
        cdef int other = cell + self.offsets[direction]
        if self.has_terrain():
            return self.half_step(cell, diagonal, True) + self.half_step(other, diagonal, True)
        return self.half_step(cell, diagonal, False) + self.half_step(other, diagonal, False)
