package control

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// A token is too long to guess, and fits in a header.
	minToken, maxToken = 16, 256
	// maxTokenFile has room for the longest token in UTF-16.
	maxTokenFile = 1024
)

var bearerToken = regexp.MustCompile(`^[A-Za-z0-9._~+/=-]+$`)

// keptToken reads a file that has a token alone, as scrapers want it. If there is no
// such file it makes one that only its owner can read.
func keptToken(path string) (string, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		token := rand.Text()
		if err := os.WriteFile(path, []byte(token+"\n"), 0o600); err != nil {
			return "", fmt.Errorf("cannot keep the control API's token: %w: give another file", err)
		}
		return token, nil
	}
	var data []byte
	if err == nil {
		defer file.Close()
		data, err = io.ReadAll(transform.NewReader(io.LimitReader(file, maxTokenFile), unicode.BOMOverride(transform.Nop)))
	}
	if err != nil {
		return "", fmt.Errorf("cannot read the control API's token: %w: give another file", err)
	}
	token := strings.TrimSpace(string(data))
	if len(token) < minToken || len(token) > maxToken || !bearerToken.MatchString(token) {
		return "", fmt.Errorf("%s is not a token: it must be one line of %d to %d letters and digits: name a file that does not exist to have one made", path, minToken, maxToken)
	}
	return token, nil
}
