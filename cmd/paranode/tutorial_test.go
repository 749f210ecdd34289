//go:build linux

package main

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const tutorial = "../../docs/tutorial.md"

var (
	// A step is a listing, a key or a picture.
	tutorialStep = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$|<kbd>(.*?)</kbd>|^!\\[[^\n]*\\]\\(tutorial/(\\w+\\.\\w+)\\)")
	// A listing's first line has its path, and may say how it gets there.
	listingHeading = regexp.MustCompile(`^(?:--|#) (\S+\.\w+)(?:, (.*))?\n`)
	printedLink    = regexp.MustCompile(`"link":"(para://[^"]+)"`)
	// intoAPipe puts on one line the JSON that a terminal is shown on several.
	intoAPipe = strings.NewReplacer("\n  \"", `"`, `": `, `":`, "\n}", "}")
)

// learner follows the tutorial, on a loopback node in a home of its own.
type learner struct {
	*xvfb
	t *testing.T
	// windowed is false where there is no X server, and dev is then headless.
	windowed bool
	folder   string
	// running has the commands that go on until they are stopped, by name.
	running map[string]*xClient
	// link and console are the last that were printed.
	link, console string
}

// TestTheTutorial does each step of docs/tutorial.md, and checks the output that it shows.
func TestTheTutorial(t *testing.T) {
	l := newLearner(t)
	for _, step := range tutorialStep.FindAllStringSubmatch(read(t, tutorial), -1) {
		language, listing, key, picture := step[1], step[2], step[3], step[4]
		switch heading := listingHeading.FindStringSubmatch(listing); {
		case key != "":
			l.press(key)
		case picture != "":
			l.look(picture)
		case language == "console":
			l.converse(listing)
		case heading != nil:
			l.write(heading[1], heading[2], listing)
		default:
			t.Fatalf("this listing is neither a file nor a command, so nothing checks it:\n%s", listing)
		}
	}
	if l.running["publish"] == nil {
		t.Error("the tutorial ends before the world is published")
	}
}

func newLearner(t *testing.T) *learner {
	l := &learner{t: t, running: map[string]*xClient{}}
	_, noServer := exec.LookPath("Xvfb")
	_, noHands := exec.LookPath("xdotool")
	if l.windowed = noServer == nil && noHands == nil || *redraw; l.windowed {
		l.xvfb = startXvfb(t)
	} else {
		l.xvfb = &xvfb{t: t, dir: t.TempDir()}
	}
	// It has more steps than the other tests of windows.
	ctx, cancel := context.WithTimeout(t.Context(), 2*xPatience)
	t.Cleanup(cancel)
	l.ctx, l.folder = ctx, l.dir
	t.Setenv(homeVariable, "")
	t.Setenv("XDG_DATA_HOME", l.dir)
	l.save(filepath.Join("paranode", configFile), "local = true\n")
	return l
}

// save replaces a file at once, as careful editors do.
func (l *learner) save(path, text string) {
	path, draft := filepath.Join(l.folder, path), filepath.Join(l.folder, ".draft")
	for _, err := range []error{os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(draft, []byte(text), 0o644), os.Rename(draft, path)} {
		if err != nil {
			l.t.Fatal(err)
		}
	}
}

func (l *learner) write(path, how, listing string) {
	_, body, _ := strings.Cut(listing, "\n")
	switch how {
	case "":
		l.save(path, listing)
	case "at the end":
		l.save(path, read(l.t, filepath.Join(l.folder, path))+"\n"+body)
	case "as the editor writes it":
		if !l.windowed {
			l.t.Log("install Xvfb and xdotool to try the editor")
		} else if saved := read(l.t, filepath.Join(l.folder, path)); !shownAs(strings.TrimSpace(body)).MatchString(saved) {
			l.t.Fatalf("%s is:\n%swant:\n%s", path, saved, body)
		}
	default:
		l.t.Fatalf("%s: the test does not know what %q means", path, how)
	}
}

// shownAs matches whole lines that the tutorial shows so.
func shownAs(text string) *regexp.Regexp {
	return regexp.MustCompile("(?m)^" + strings.ReplaceAll(regexp.QuoteMeta(text), "…", ".*") + "$")
}

// converse types a listing's commands. What comes before the first is more of dev's output.
func (l *learner) converse(listing string) {
	exchanges := strings.Split("\n"+strings.TrimSpace(intoAPipe.Replace(listing)), "\n$ ")
	l.follow(l.running["dev"], nil, strings.TrimSpace(exchanges[0]))
	for _, exchange := range exchanges[1:] {
		line, shown, _ := strings.Cut(exchange, "\n")
		words := strings.Fields(strings.ReplaceAll(line, "'para://…'", l.link))
		if words[0] == "cd" {
			l.folder = filepath.Join(l.folder, words[1])
			continue
		}
		cmd := l.command(words[0], append(words[1:], l.flagsFor(words[1])...)...)
		cmd.Dir = l.folder
		switch words[1] {
		case "publish":
			l.stop("play", "dev")
			fallthrough
		case "dev", "play":
			keyboard := must(cmd.StdinPipe())
			l.running[words[1]] = l.launch(cmd, true)
			l.follow(l.running[words[1]], keyboard, shown)
		default:
			out, _ := cmd.CombinedOutput() // a failure shows in what it prints
			got := strings.TrimSpace(string(out))
			if shownAs(shown).FindString(got) != got || (got == "") != (shown == "") {
				l.t.Fatalf("%s printed:\n%s\nwant:\n%s", line, got, shown)
			}
			if url, ok := strings.CutPrefix(got, `{"url":"`); ok {
				l.console = strings.TrimSuffix(url, `"}`)
			}
		}
	}
}

// flagsFor keeps a command off the desktop of whoever runs the test.
func (l *learner) flagsFor(command string) []string {
	switch {
	case command == "console":
		return []string{"--no-open"}
	case command == "dev" && l.windowed:
		return []string{"--mute", "--size", pictureSize.String()}
	case command == "dev":
		return []string{"--headless"}
	}
	return nil
}

// follow waits for each line that is shown, among others, and types those after "> ".
func (l *learner) follow(program *xClient, keyboard io.Writer, shown string) {
	typed := ""
	for line := range strings.Lines(shown) {
		if command, ok := strings.CutPrefix(line, "> "); ok {
			typed = command
			must(io.WriteString(keyboard, typed))
			continue
		}
		want := shownAs(strings.TrimSpace(line))
		program.await(line, func(got string) bool {
			// The test may be quicker than the news of what it names.
			if typed != "" && strings.HasPrefix(got, "!! ") {
				must(io.WriteString(keyboard, typed))
			}
			return want.MatchString(got)
		})
		if link := printedLink.FindStringSubmatch(program.seen[len(program.seen)-1]); link != nil {
			l.link = strings.ReplaceAll(link[1], `\u0026`, "&")
		}
	}
}

func (l *learner) stop(names ...string) {
	for _, name := range names {
		if err := l.running[name].cmd.Process.Signal(os.Interrupt); err != nil {
			l.t.Fatalf("%s has ended: %v", name, err)
		}
		l.running[name].awaitExit(0)
	}
}
