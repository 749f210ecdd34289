package packs

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
)

// bbolt does not checksum its pages, and one flipped bit can make it exhaust
// memory. So an index is sealed with a checksum when closed, and opened only if
// that still holds. Any other is rebuilt, which also spares syncing it.
const sealSuffix = ".seal"

func seal(path string) error {
	sum, err := checksum(path)
	if err != nil {
		return err
	}
	return os.WriteFile(path+sealSuffix, []byte(sum), 0o600)
}

func sealed(path string) bool {
	want, err := os.ReadFile(path + sealSuffix)
	if err != nil {
		return false
	}
	sum, err := checksum(path)
	return err == nil && sum == string(want)
}

func checksum(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	sum := crc32.NewIEEE()
	size, err := io.Copy(sum, f)
	return fmt.Sprintf("%d %08x\n", size, sum.Sum32()), errors.Join(err, f.Close())
}
