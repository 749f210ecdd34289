package testnet

import (
	"context"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"paranode/node"
)

// These find names in what `look` says.
var (
	usable   = regexp.MustCompile(`^Thing: ("(?:[^"\\]|\\.)*"), [^"]*can be used|^Button: ("(?:[^"\\]|\\.)*")$`)
	landmark = regexp.MustCompile(`^Thing: ("(?:[^"\\]|\\.)*")`)
)

var compass = []string{"north", "ne", "east", "se", "south", "sw", "west", "nw"}

// greeting has the time at which it was said, since all bots have one clock.
const greeting = "Hello at %d"

// visit is a bot's from joining to leaving.
type visit struct {
	*bot
	luck    *rand.Rand
	session *node.Session

	mu sync.Mutex
	// answer is that of the last command, and failed says that it is an error.
	answer []string
	failed bool
}

func (v *visit) hear(line node.Line) {
	var said int64
	switch line.Kind {
	case node.InfoLine, node.ErrorLine:
		v.mu.Lock()
		defer v.mu.Unlock()
		v.answer, v.failed = append(v.answer, line.Text), v.failed || line.Kind == node.ErrorLine
	case node.SayLine:
		if _, err := fmt.Sscanf(line.Text, greeting, &said); err == nil && line.From.Nick != v.name && strings.HasPrefix(line.From.Nick, botName) {
			v.journal.time(&v.journal.talk, time.Since(time.UnixMicro(said)))
		}
	}
}

// do runs a command to its end, and gives its answer if it has worked.
func (v *visit) do(ctx context.Context, command string) (answer []string, ok bool) {
	v.mu.Lock()
	v.answer, v.failed = nil, false
	v.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, actPatience)
	defer cancel()
	select {
	case <-v.session.Command(command):
	case <-ctx.Done():
		v.session.Command("stop")
		return nil, false
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.answer, !v.failed
}

// act does one thing. Going to landmarks keeps a bot from strolling out of the scene.
func (v *visit) act(ctx context.Context, world string) {
	if v.session.World() != world {
		v.do(ctx, "back")
		return
	}
	seen, _ := v.do(ctx, "look")
	thing, place := v.choose(seen, usable), v.choose(seen, landmark)
	switch die := v.luck.IntN(10); {
	case die == 0:
		v.do(ctx, "say "+fmt.Sprintf(greeting, time.Now().UnixMicro()))
	case die <= 4 && thing != "":
		if _, ok := v.do(ctx, "use "+thing); ok {
			v.journal.count(&v.journal.uses)
		}
	case die <= 6 && place != "":
		v.do(ctx, "go "+place)
	default:
		v.do(ctx, fmt.Sprint("go ", compass[v.luck.IntN(len(compass))], " ", 1+v.luck.IntN(maxStroll)))
	}
}

// choose gives one of the names that a pattern finds, or "".
func (v *visit) choose(lines []string, pattern *regexp.Regexp) string {
	var names []string
	for _, line := range lines {
		if found := pattern.FindStringSubmatch(line); found != nil {
			name, _ := strconv.Unquote(strings.Join(found[1:], ""))
			names = append(names, strings.TrimSuffix(name, "…"))
		}
	}
	if names == nil {
		return ""
	}
	return names[v.luck.IntN(len(names))]
}
