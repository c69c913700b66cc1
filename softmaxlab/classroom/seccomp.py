"""A filter for bubblewrap that refuses the system calls which hold memory outside any process."""

import errno
import platform
import struct

#: For each processor: its code in <linux/audit.h>, and the numbers of memfd_create, memfd_secret,
#: shmget and msgget.
_PROCESSORS = {
    "x86_64": (0xC000003E, (319, 447, 29, 68)),
    "aarch64": (0xC00000B7, (279, 447, 194, 186)),
}
_LOAD, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_ALLOW, _FAIL = 0x7FFF0000, 0x00050000 | errno.ENOSYS
#: Where `struct seccomp_data` has the call's number and its processor.
_NUMBER, _ARCHITECTURE = 0, 4
#: The x32 interface numbers its calls from here.
_X32 = 0x40000000


def program() -> bytes:
    """The filter, in classic BPF. On a processor that is not listed, it allows everything."""
    steps = []  # (operation, steps to skip if true, steps to skip if false, operand)
    if platform.machine() in _PROCESSORS:
        architecture, refused = _PROCESSORS[platform.machine()]
        fail = (_RETURN, 0, 0, _FAIL)
        steps += [(_LOAD, 0, 0, _ARCHITECTURE), (_IF_EQUAL, 1, 0, architecture), fail]
        steps += [(_LOAD, 0, 0, _NUMBER), (_IF_AT_LEAST, 0, 1, _X32), fail]
        for number in refused:
            steps += [(_IF_EQUAL, 0, 1, number), fail]
    return b"".join(struct.pack("HBBI", *step) for step in [*steps, (_RETURN, 0, 0, _ALLOW)])
