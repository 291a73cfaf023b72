package cl

import (
	"errors"
	"fmt"
)

var (
	// ErrNoLibrary is wrapped by the error of [Devices] when the OpenCL library cannot be loaded.
	ErrNoLibrary = errors.New("no OpenCL library")
	// ErrNoPlatform is wrapped by the error of [Devices] when the library finds no driver.
	ErrNoPlatform = errors.New("no OpenCL platform")
)

// Error is a status other than success from the driver.
type Error struct {
	Call string // the OpenCL function
	Code int32
}

// Error gives the function and the status's OpenCL name.
func (e *Error) Error() string {
	if name, known := statusNames[e.Code]; known {
		return e.Call + ": " + name
	}
	return fmt.Sprintf("%s: OpenCL error %d", e.Call, e.Code)
}

const (
	statusDeviceNotFound   = -1
	statusPlatformNotFound = -1001
)

func hasStatus(err error, code int32) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Code == code
}

// statusNames leaves out what only images, pipes, binaries and the like can cause, since we use none.
var statusNames = map[int32]string{
	-1:    "CL_DEVICE_NOT_FOUND",
	-2:    "CL_DEVICE_NOT_AVAILABLE",
	-3:    "CL_COMPILER_NOT_AVAILABLE",
	-4:    "CL_MEM_OBJECT_ALLOCATION_FAILURE",
	-5:    "CL_OUT_OF_RESOURCES",
	-6:    "CL_OUT_OF_HOST_MEMORY",
	-8:    "CL_MEM_COPY_OVERLAP",
	-11:   "CL_BUILD_PROGRAM_FAILURE",
	-14:   "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST",
	-30:   "CL_INVALID_VALUE",
	-31:   "CL_INVALID_DEVICE_TYPE",
	-32:   "CL_INVALID_PLATFORM",
	-33:   "CL_INVALID_DEVICE",
	-34:   "CL_INVALID_CONTEXT",
	-35:   "CL_INVALID_QUEUE_PROPERTIES",
	-36:   "CL_INVALID_COMMAND_QUEUE",
	-38:   "CL_INVALID_MEM_OBJECT",
	-43:   "CL_INVALID_BUILD_OPTIONS",
	-44:   "CL_INVALID_PROGRAM",
	-45:   "CL_INVALID_PROGRAM_EXECUTABLE",
	-46:   "CL_INVALID_KERNEL_NAME",
	-47:   "CL_INVALID_KERNEL_DEFINITION",
	-48:   "CL_INVALID_KERNEL",
	-49:   "CL_INVALID_ARG_INDEX",
	-50:   "CL_INVALID_ARG_VALUE",
	-51:   "CL_INVALID_ARG_SIZE",
	-52:   "CL_INVALID_KERNEL_ARGS",
	-53:   "CL_INVALID_WORK_DIMENSION",
	-54:   "CL_INVALID_WORK_GROUP_SIZE",
	-55:   "CL_INVALID_WORK_ITEM_SIZE",
	-56:   "CL_INVALID_GLOBAL_OFFSET",
	-57:   "CL_INVALID_EVENT_WAIT_LIST",
	-58:   "CL_INVALID_EVENT",
	-59:   "CL_INVALID_OPERATION",
	-61:   "CL_INVALID_BUFFER_SIZE",
	-63:   "CL_INVALID_GLOBAL_WORK_SIZE",
	-64:   "CL_INVALID_PROPERTY",
	-72:   "CL_MAX_SIZE_RESTRICTION_EXCEEDED",
	-1001: "CL_PLATFORM_NOT_FOUND_KHR",
}
