package control

import (
	"fmt"
	"io"
	"net/http"
	"runtime/pprof"
	"runtime/trace"
	"strconv"
	"time"

	"paranode/node/internal/pause"
)

// A recording lasts as long as `go tool pprof` expects, and never keeps the profiler for long.
const usualSeconds, maxSeconds = 30, 600

// Get adds a page that is no operation.
func (s *Server) Get(path string, page http.HandlerFunc) { s.mux.HandleFunc("GET "+path, page) }

// serveProfile stands in for net/http/pprof, whose import would add the same pages,
// unguarded, to the default server of any program that embeds a node.
func serveProfile(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/octet-stream")
	switch name := r.PathValue("name"); {
	case name == "profile":
		record(w, r, pprof.StartCPUProfile, pprof.StopCPUProfile)
	case name == "trace":
		record(w, r, trace.Start, trace.Stop)
	case pprof.Lookup(name) != nil:
		debug, _ := strconv.Atoi(r.FormValue("debug"))
		_ = pprof.Lookup(name).WriteTo(w, debug) // the client has gone
	default:
		refuse(w, http.StatusNotFound, "name a profile: profile, trace, heap, allocs or goroutine")
	}
}

func record(w http.ResponseWriter, r *http.Request, start func(io.Writer) error, stop func()) {
	seconds := usualSeconds
	if text := r.FormValue("seconds"); text != "" {
		if seconds, _ = strconv.Atoi(text); seconds < 1 || seconds > maxSeconds {
			refuse(w, http.StatusBadRequest, fmt.Sprintf("bad request: seconds must be from 1 to %d", maxSeconds))
			return
		}
	}
	if err := start(w); err != nil {
		refuse(w, http.StatusConflict, err.Error()+": wait for that recording to end")
		return
	}
	defer stop()
	pause.For(r.Context(), time.Duration(seconds)*time.Second)
}
