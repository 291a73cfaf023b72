package cl

import (
	"fmt"
	"path/filepath"

	"golang.org/x/sys/windows"
)

func openLibrary(name string) (uintptr, error) {
	// A bare name is never looked for in the working folder.
	where := uintptr(windows.LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)
	if filepath.Base(name) != name {
		absolute, err := filepath.Abs(name)
		if err != nil {
			return 0, err
		}
		name, where = absolute, where|windows.LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR
	}
	library, err := windows.LoadLibraryEx(name, 0, where)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", name, err)
	}
	return uintptr(library), nil
}

func findSymbol(library uintptr, name string) (uintptr, error) {
	return windows.GetProcAddress(windows.Handle(library), name)
}
