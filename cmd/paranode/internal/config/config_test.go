package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"golang.org/x/text/encoding/unicode"
)

// apply gives the flags' values after a command line and a file.
func apply(t *testing.T, text string, args ...string) (string, error) {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	local, port, cache := flags.Bool("local", false, ""), flags.Int("port", 0, ""), flags.String("cache", "", "")
	file, peers := flags.String("key-file", "", "a `FILE`"), flags.StringArray("bootstrap", nil, "(repeatable)")
	flags.String("home", "", "")
	dir := t.TempDir()
	path := filepath.Join(dir, "c.toml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil || flags.Parse(args) != nil {
		t.Fatal("cannot set up: ", err)
	}
	err := Apply(path, flags, map[string]string{"home": "it is barred"})
	return fmt.Sprintf("%v %d %s %s %s", *local, *port, *cache, strings.Replace(*file, dir+string(filepath.Separator), "DIR/", 1), *peers), err
}

func fixture(t testing.TB) string {
	data, err := os.ReadFile("testdata/config-1.toml")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestTheFileReadsAlikeHoweverItWasSaved(t *testing.T) {
	text := fixture(t)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for name, saved := range map[string]string{
		"plain": text, "BOM": "\ufeff" + text, "UTF-16": wide,
		"CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "CR": strings.ReplaceAll(text, "\n", "\r"),
	} {
		const want = "true 4001 10GB DIR/mesh.key [/ip4/192.0.2.7/tcp/4001 /ip4/192.0.2.8/tcp/4001]"
		if got, err := apply(t, saved); got != want || err != nil {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
	}
}

func TestFlagsWinOverTheFile(t *testing.T) {
	got, err := apply(t, fixture(t), "--local=false", "--port=1", "--bootstrap=x")
	if got != "false 1 10GB DIR/mesh.key [x]" || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestMistakesNameTheFileAndLine(t *testing.T) {
	for text, want := range map[string]string{
		"\ncahce = '1GB'":               `c.toml:2: unknown key "cahce": did you mean cache?`,
		"Key_File = 'a'":                "did you mean key-file?",
		"--port = 1":                    "did you mean port?",
		"FORMAT = 1":                    "did you mean format?",
		"x = 1\nnickname = 1":           `c.toml:2: unknown key "nickname": the keys are the flags`,
		"[later]\n[[x]]\nformat = 1":    "c.toml:1: the file has no tables",
		"new.key = 1\nformat = 2":       "c.toml:2: format 2 is newer than this version reads (1)",
		"format = 0":                    "there is no format 0",
		"format = 'one'":                "format is not a whole number",
		"\n\ncache = 10GB":              `c.toml:3: text needs quotes: write cache = "10GB"`,
		"cache = “10GB”":                "a curly quote",
		"cache\u00a0= '1'":              "a no-break space",
		`key-file = "C:\Users\me"`:      "single quotes",
		"key-file = '~/key'":            "only a shell knows ~",
		"local = 'yes'":                 `local is "yes": expected true or false`,
		"port = [1, 2]":                 "port takes one value",
		"port = 1\nport = 2":            "c.toml:2: ",
		"home = 'x'":                    "home cannot be set here: it is barred",
		"cache: 10GB":                   "write a setting as in",
		strings.Repeat("#\n", 1<<16):    "it is over 64 KiB",
		"a=" + strings.Repeat("[", 2e4): "more than 1000 brackets",
	} {
		if _, err := apply(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(fixture(f)))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, wrong := parse(data); wrong != nil && (wrong.line < 1 || wrong.line > len(data)+1) {
			t.Errorf("a mistake is on line %d", wrong.line)
		}
	})
}
