package node_test

import (
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"paranode/node"
)

const watchedWorld = `
NPL.this(function() NPL.ask("server/a.npl", {}, function() print("answered") end) end)
-- server/a.npl --
count = 0
NPL.this(function()
  count = count + 1
  print("printed")
  log("logged")
  NPL.reply({})
  error("wrong")
end)
-- paranode.toml --
public = ["server/a.npl"]
groups.server.files = ["server"]`

// page gets one of a node's. Each header is "Name: value".
func page(t *testing.T, n *node.Node, path string, headers ...string) (int, string) {
	t.Helper()
	request := must(http.NewRequestWithContext(t.Context(), http.MethodGet, n.Console()+path, nil))
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		if request.Header.Set(name, value); name == "Host" {
			request.Host = value
		}
	}
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	return response.StatusCode, string(must(io.ReadAll(response.Body)))
}

func bearer(file string) string {
	return "Authorization: Bearer " + strings.TrimSpace(string(must(os.ReadFile(file))))
}

func TestMetricsAndTheLogSayWhatEachNodeHasDone(t *testing.T) {
	m, token, log := newMesh(t), filepath.Join(t.TempDir(), "token"), &transcript{t: t}
	host := must(m.Add(t.Context(), node.Config{ControlTokenFile: token, Log: slog.New(slog.NewJSONHandler(log, nil))}))
	player := must(m.Add(t.Context(), node.Config{ControlTokenFile: token}))
	name := must(host.Publish(t.Context(), folder(t, watchedWorld), node.PublishOptions{})).Name
	must(player.Play(t.Context(), name, node.PlayOptions{}))
	const some = ` [1-9]\d*`
	for n, lines := range map[*node.Node][]string{
		host: {`peers 2`, `dht_peers 2`, `groups{role="host"} 1`, `groups{role="player"} 0`, `players 1`, `faults_total 1`, `takeovers_total 0`,
			`messages_total{direction="in"} 1`, `messages_total{direction="out"} 1`, `instructions_total` + some, `checkpoints_total` + some,
			`store_blocks 5`, `store_bytes` + some, `connections{direction="out",transport="tcp"}` + some,
			`traffic_bytes_total{direction="in",protocol="/paranode/mail/[\d.]+"}` + some},
		player: {`groups{role="player"} 1`, `faults_total 0`, `ask_seconds_count 1`, `checkpoints_total 0`},
	} {
		for _, line := range lines {
			var text string
			eventually(t, func() bool {
				_, text = page(t, n, "/metrics", bearer(token))
				return regexp.MustCompile(`(?m)^paranode_`+line+`$`).MatchString(text) && strings.Contains(text, "\ngo_goroutines ")
			}, func() any { return line + " in\n" + text })
		}
	}
	var entries []string
	for _, line := range log.all() {
		var e struct {
			Msg, Event, World, Group, Neuron string
			Line                             int
		}
		if json.Unmarshal([]byte(line), &e) == nil && e.World == name && e.Group == "server" {
			entries = append(entries, fmt.Sprintf("%s|%s|%d|%s", e.Event, e.Neuron, e.Line, e.Msg))
		}
	}
	if got := strings.Join(entries, "\n"); got != "print||0|printed\nlog|server/a.npl|0|server/a.npl: logged\nfault|server/a.npl|7|server/a.npl:7: wrong" {
		t.Errorf("the log has\n%s", got)
	}
}

func TestMetricsAndProfilesAreGuardedAndOutlastARestart(t *testing.T) {
	m, token := newMesh(t), filepath.Join(t.TempDir(), "token")
	first := must(m.Add(t.Context(), node.Config{ControlTokenFile: token}))
	console, key := first.Console(), bearer(token)
	cfg := node.Config{ControlTokenFile: token, ControlPort: must(strconv.Atoi(must(url.Parse(console)).Port()))}
	_, err := m.Add(t.Context(), cfg)
	expectError(t, err, "choose a free port with --control-port")
	if err := first.Close(); err != nil {
		t.Fatal(err)
	}
	n := must(m.Add(t.Context(), cfg))
	if n.Console() != console {
		t.Errorf("the API has moved from %s to %s", console, n.Console())
	}
	for _, path := range []string{"/metrics", "/debug/pprof/heap", "/debug/pprof/goroutine?debug=1"} {
		for _, c := range []struct {
			status  int
			headers []string
		}{{200, []string{key}}, {401, nil}, {403, []string{key, "Origin: http://other.test"}}, {403, []string{key, "Host: other.test"}}} {
			if status, body := page(t, n, path, c.headers...); status != c.status || body == "" {
				t.Errorf("%s with %d headers gave %d, want %d", path, len(c.headers), status, c.status)
			}
		}
	}
	for path, want := range map[string]int{"profile?seconds=601": 400, "nothing": 404, "": 404} {
		if status, _ := page(t, n, "/debug/pprof/"+path, key); status != want {
			t.Errorf("%s gave %d, want %d", path, status, want)
		}
	}
	write(t, filepath.Dir(token), "-- token --\nshort")
	_, err = m.Add(t.Context(), node.Config{ControlTokenFile: token})
	expectError(t, err, "is not a token")
}
