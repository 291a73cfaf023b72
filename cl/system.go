package cl

import "runtime"

// system says where an operating system keeps OpenCL, and what to do when it is not there.
type system struct {
	libraries               []string
	getLibrary, getPlatform string
}

func thisSystem() system {
	switch runtime.GOOS {
	case "darwin":
		return system{
			libraries:   []string{"/System/Library/Frameworks/OpenCL.framework/OpenCL"},
			getLibrary:  "use a version of macOS that has the OpenCL framework",
			getPlatform: "run outside any virtual machine or sandbox that hides the GPU",
		}
	case "windows":
		const remedy = "install the graphics driver from NVIDIA, AMD or Intel, which includes OpenCL"
		return system{libraries: []string{"OpenCL.dll"}, getLibrary: remedy, getPlatform: remedy}
	}
	return system{
		libraries:  []string{"libOpenCL.so.1", "libOpenCL.so"},
		getLibrary: "install the OpenCL loader (ocl-icd-libopencl1 on Debian and Ubuntu, ocl-icd on Fedora and Arch) and your GPU's driver",
		getPlatform: "install your GPU's OpenCL driver, or pocl-opencl-icd to run OpenCL on the CPU; " +
			"if a driver is installed but not listed in /etc/OpenCL/vendors, set OCL_ICD_VENDORS to a folder " +
			"with an .icd file that names its library (for NVIDIA, libnvidia-opencl.so.1)",
	}
}
