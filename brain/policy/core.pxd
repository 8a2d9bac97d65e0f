cimport cython
from libc.stdint cimport int64_t

from ..spaces.actions cimport Actions
from ..spaces.features cimport Features
from ..support.random_stream cimport RandomStream
from .ledger cimport Ledger
from .stagger cimport Stagger

@cython.final
cdef class Core:
    cdef public Py_ssize_t longest_whim
    cdef readonly Actions actions
    cdef readonly Features features
    cdef public double gamma, interval, usual_regret
    cdef readonly RandomStream stream
    cdef public int64_t decisions, edits, paid, endings, watched_from
    cdef public bint busy
    cdef readonly Stagger stagger
    cdef readonly Ledger ledger
    cdef readonly tuple allowances

    cpdef int enter(self) except -1
