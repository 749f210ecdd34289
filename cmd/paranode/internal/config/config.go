// Package config sets flags from a TOML file whose keys are their names. It knows no
// flag in particular, so each new one can be set there too.
package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"
)

const (
	// format is the newest value of the key format that this version reads. A file
	// without the key has format 1.
	format = 1
	// maxBytes has room for hundreds of bootstrap peers.
	maxBytes = 64 << 10
)

// Apply gives the file's values to the flags that the command line has not set. The
// file may not set those in barred, which says why. Each mistake is "path:line: message".
func Apply(path string, flags *pflag.FlagSet, barred map[string]string) error {
	data, err := read(path)
	if err != nil {
		if failed, ok := errors.AsType[*fs.PathError](err); ok {
			err = failed.Err
		}
		return fmt.Errorf("cannot read the config file %s: %w: check the path, or give another with --config", path, err)
	}
	settings, wrong := parse(data)
	if wrong != nil {
		return fmt.Errorf("%s:%d: %s", path, wrong.line, wrong.message)
	}
	var mistakes []error
	for _, s := range settings {
		flag := flags.Lookup(s.key)
		switch why, isBarred := barred[s.key]; {
		case isBarred:
			err = fmt.Errorf("%s cannot be set here: %s", s.key, why)
		case flag == nil:
			err = fmt.Errorf("unknown key %.60q: %s", s.key, suggest(s.key, flags))
		case flag.Changed:
			continue
		default:
			err = s.set(flag, filepath.Dir(path))
		}
		if err != nil {
			mistakes = append(mistakes, fmt.Errorf("%s:%d: %w", path, s.line, err))
		}
	}
	return errors.Join(mistakes...)
}

func read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if len(data) > maxBytes {
		return nil, fmt.Errorf("it is over %d KiB", maxBytes>>10)
	}
	return data, err
}

// set goes by the flag's help for whether it is repeatable, or a path, which is
// then taken from the file's folder.
func (s setting) set(flag *pflag.Flag, folder string) error {
	if s.list && !strings.Contains(flag.Usage, "repeatable") {
		return fmt.Errorf("%s takes one value, not a list: leave out the brackets", s.key)
	}
	kind, _ := pflag.UnquoteUsage(flag)
	for _, value := range s.values {
		if (kind == "FILE" || kind == "DIR") && value != "" && !filepath.IsAbs(value) {
			if strings.HasPrefix(value, "~") {
				return fmt.Errorf("%s is %.200q: only a shell knows ~: write the whole path", s.key, value)
			}
			value = filepath.Join(folder, value)
		}
		if err := flag.Value.Set(value); err != nil {
			if flag.Value.Type() == "bool" {
				err = errors.New("expected true or false")
			}
			return fmt.Errorf("%s is %.200q: %w", s.key, value, err)
		}
	}
	return nil
}
