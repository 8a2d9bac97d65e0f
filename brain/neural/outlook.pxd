cimport cython

from ..policy.agent cimport Batch
from ..policy.values cimport Values
from .layout cimport Inputs, Layout
from .network cimport Network
from .scratch cimport Scratch

cdef Py_ssize_t _CHUNK

@cython.final
cdef class Outlook(Batch):
    cdef readonly object model, actor_outputs, actions
    cdef readonly list observations, keys, chunks, firsts, habits, continuous
    cdef Scratch values

    @cython.locals(layout=Layout, first=Py_ssize_t, inputs=Inputs)
    cdef prepare(self)
    @cython.locals(at=Py_ssize_t, outputs=list, critic=Network)
    cpdef Values valued(self)
    @cython.locals(inputs=Inputs)
    cpdef list starts(self, Py_ssize_t index)
    @cython.locals(starts=list)
    cpdef Py_ssize_t first(self, Py_ssize_t index) except -1
