package home

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

const (
	groupsDir = "groups"
	// maxLabel keeps a file's name short enough for Windows, under a deep home.
	maxLabel = 24
)

func unsafeInName(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }

// fileName is legal on every system, and differs for different names even where case
// is ignored.
func fileName(names ...string) string {
	var labels string
	digest := sha256.New()
	for _, name := range names {
		label := strings.Join(strings.FieldsFunc(strings.ToLower(name), unsafeInName), "_")
		labels += label[:min(len(label), maxLabel)] + "-"
		_, _ = fmt.Fprintf(digest, "%d:%s", len(name), name) // a hash takes all
	}
	return fmt.Sprintf("%s%x", strings.TrimLeft(labels, "-"), digest.Sum(nil)[:8])
}
