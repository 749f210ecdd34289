package packs

import (
	"io"
	"io/fs"
	"os"
)

// disk is how a store writes its packs and its reserve. Tests give one that fails.
type disk interface {
	open(path string) (file, error)
	remove(path string) error
}

type file interface {
	io.ReaderAt
	io.WriterAt
	io.Closer
	Stat() (fs.FileInfo, error)
	Sync() error
	Truncate(size int64) error
}

type realDisk struct{}

func (realDisk) open(path string) (file, error) {
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
}

func (realDisk) remove(path string) error { return os.Remove(path) }
