package assets

import (
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// stampAt opens the file, since a folder's list has no time of change and may lag. With
// no access asked for, that hinders no other program.
func stampAt(path string) (stamp, error) {
	if name, err := windows.UTF16PtrFromString(path); err == nil {
		const shared = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
		if handle, err := windows.CreateFile(name, 0, shared, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_OPEN_REPARSE_POINT, 0); err == nil {
			file := os.NewFile(uintptr(handle), path)
			defer file.Close()
			if s := stampOf(file); s != (stamp{}) {
				return s, nil
			}
		}
	}
	return blankStamp(os.Lstat(path))
}

// basicInfo is FILE_BASIC_INFO.
type basicInfo struct {
	_, _, _ windows.Filetime
	changed windows.Filetime
	_       uint64
}

func stampOf(file *os.File) stamp {
	var (
		info  windows.ByHandleFileInformation
		basic basicInfo
	)
	handle := windows.Handle(file.Fd())
	if windows.GetFileInformationByHandle(handle, &info) != nil ||
		windows.GetFileInformationByHandleEx(handle, windows.FileBasicInfo, (*byte)(unsafe.Pointer(&basic)), uint32(unsafe.Sizeof(basic))) != nil ||
		basic.changed == (windows.Filetime{}) {
		return stamp{}
	}
	return stamp{
		size:     int64(info.FileSizeHigh)<<32 | int64(info.FileSizeLow),
		modified: info.LastWriteTime.Nanoseconds(),
		changed:  basic.changed.Nanoseconds(),
		identity: uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow),
	}
}
