cimport cython

cdef double _SHORTEST, _LONGEST, _SCRIPT_FIRST, _MOST_TRIAL, _CHECK, _PRETRAINING_SHARE, _SURE, _WARY, _FORGET, _MEMORY

@cython.final
@cython.auto_pickle(True)
cdef class Stretch:
    cdef public bint own, eventful
    cdef public double age, share, booked, reward, time, decisions, strayed, changes, last_reward, last_time

    @cython.locals(unlike=double)
    cdef int add(self, double reward, double time) except -1
    cdef bint is_over(self) except -1

@cython.final
cdef class Books:
    cdef public double stretches, count, reward, time, reward_squared, product, time_squared
    cdef public double decisions, strayed, changes, late

    @cython.locals(reward=double, kept=double)
    cdef int add(self, Stretch stretch, double time) except -1
    cpdef double rate(self) except? -1e300
    @cython.locals(rate=double)
    cdef double scatter(self) except -1

@cython.final
cdef class Ledger:
    cdef readonly Books script, own
    cdef public bint leaves, pretraining
    cdef public double credit, gap, worst, length, episodes, lost_at, left
    cdef public list journal

    @cython.locals(share=double, usual=double, own=bint)
    cpdef Stretch deal(self, double age, double epsilon, double roll)
    @cython.locals(cost=double, affordable=double, slow_start=double)
    cpdef double share(self, double budget) except -1
    cpdef double cost(self) except? -1e300
    @cython.locals(script=Books, own=Books, variance=double)
    cpdef double error(self) except -1
    @cython.locals(age=double, time=double, lost=double)
    cpdef book(self, Stretch stretch, bint last, bint ended)
    cdef double time_taken(self, double start, double stop, bint ended) except? -1
    @cython.locals(script=Books, own=Books, strayed=double, lead=double, rounding=double)
    cdef int judge(self, Stretch stretch, double time) except -1
    cpdef bint stands_alone(self) except -1
