package watch

import (
	"path"
	"regexp"
	"strconv"
	"strings"
)

// scratchEndings are of the swap files, backups and unfinished copies of Vim, Kate,
// browsers, Blender and others.
var scratchEndings = map[string]bool{
	".swp": true, ".swo": true, ".swx": true, ".kate-swp": true, ".crswap": true, ".tmp": true, ".bak": true,
	".part": true, ".crdownload": true, ".blend1": true, ".blend@": true,
}

// numberedCopy is written and then renamed, as in main.npl.tmp.4711.1700000000.
var numberedCopy = regexp.MustCompile(`\.tmp([.\-][0-9a-f]+|[0-9]+)+$`)

// Vim learns whether it may write in a folder by making a file with one of these numbers.
const firstVimProbe, vimProbeStep = 4913, 123

// Scratch reports whether a file's name is one that editors give to their own files.
func Scratch(name string) bool {
	switch name = strings.ToLower(name); {
	case strings.HasSuffix(name, "~"), strings.HasPrefix(name, "~$"), strings.HasPrefix(name, "#") && strings.HasSuffix(name, "#"):
		return true
	case strings.HasSuffix(name, "___"):
		return strings.Contains(name, "___jb_")
	case strings.Contains(name, ".tmp") && numberedCopy.MatchString(name):
		return true
	case len(name) == 4 && !strings.Contains(name, "."):
		number, _ := strconv.Atoi(name)
		return number >= firstVimProbe && (number-firstVimProbe)%vimProbeStep == 0
	}
	return scratchEndings[path.Ext(name)]
}
