// Package control is the transport of a node's control API: JSON over HTTP on
// loopback, for its owner alone. It knows nothing of the operations.
//
// An operation is POST /v1/NAME. The answer is lines of JSON: any number of
// {"progress"}, then one {"result"} or {"error"}. A stream has any number of results.
package control

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"paranode/assets"
)

const (
	// maxRequest holds the largest message with every byte escaped.
	maxRequest = 32 << 20
	// progressInterval is as often as a progress bar is redrawn.
	progressInterval = 50 * time.Millisecond
	// A node that is suspended accepts connections, but answers no ping.
	pingTimeout   = 5 * time.Second
	headerTimeout = 10 * time.Second
)

// ErrUnavailable says that the node is not there to take the request, or went
// before it had finished one that can safely be made again.
var ErrUnavailable = errors.New("the home's node is not taking requests")

var errStopped = errors.New("the home's node stopped before it had finished: try again")

// Coded is an error that a client can act on without reading its words.
type Coded struct {
	Code string
	Err  error
}

func (c Coded) Error() string { return c.Err.Error() }
func (c Coded) Unwrap() error { return c.Err }

type line[Result any] struct {
	Progress *progress `json:"progress,omitempty"`
	Result   *Result   `json:"result,omitempty"`
	Error    string    `json:"error,omitempty"`
	Code     string    `json:"code,omitempty"`
	Retry    bool      `json:"retry,omitempty"`
}

type progress struct {
	Done  int64 `json:"done"`
	Total int64 `json:"total"`
}

// Server listens on a loopback port.
type Server struct {
	// URL is where, and Token is what each request must carry.
	URL, Token string

	// stopping is closed when the node's requests end.
	stopping <-chan struct{}
	listener net.Listener
	mux      *http.ServeMux
	page     page
	http     *http.Server
	served   chan struct{}
}

// Listen makes a server whose requests end with ctx. It answers once Serve is called.
// With no port it takes any, and with no tokenFile a new token.
func Listen(ctx context.Context, port int, tokenFile string) (_ *Server, err error) {
	token := rand.Text()
	if tokenFile != "" {
		if token, err = keptToken(tokenFile); err != nil {
			return nil, err
		}
	}
	l, err := net.Listen("tcp4", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return nil, fmt.Errorf("cannot start the control API: %w: choose a free port with --control-port", err)
	}
	s := &Server{URL: "http://" + l.Addr().String(), Token: token, stopping: ctx.Done(), listener: l, mux: http.NewServeMux(), served: make(chan struct{})}
	s.http = &http.Server{
		Handler:           http.HandlerFunc(s.guard),
		ReadHeaderTimeout: headerTimeout,
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	Handle(s, "ping", func(context.Context, struct{}, func(assets.Progress)) (struct{}, error) { return struct{}{}, nil })
	s.Get("/debug/pprof/{name...}", serveProfile)
	return s, nil
}

// Serve starts to answer.
func (s *Server) Serve() {
	go func() {
		defer close(s.served)
		_ = s.http.Serve(s.listener) // always ErrServerClosed
	}()
}

// Close stops listening and waits for the requests in progress, until ctx ends.
func (s *Server) Close(ctx context.Context) {
	if s.http.Shutdown(ctx) != nil {
		_ = s.http.Close()
	}
	<-s.served
}

// guard keeps out other users of the machine by the token, and web pages by
// Host (DNS rebinding) and Origin.
func (s *Server) guard(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/x-ndjson")
	confine(w.Header())
	_, port, _ := net.SplitHostPort(s.listener.Addr().String())
	token, _ := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	switch origin := r.Header.Get("Origin"); {
	case r.Host != "127.0.0.1:"+port && r.Host != "localhost:"+port:
		refuse(w, http.StatusForbidden, "the Host header is not this node's")
	case origin != "" && origin != "http://"+r.Host:
		refuse(w, http.StatusForbidden, "requests from another origin are refused")
	case strings.HasPrefix(r.URL.Path, pagePrefix):
		s.page.ServeHTTP(w, r)
	case same(token, s.Token):
		s.mux.ServeHTTP(w, r)
	case !s.page.tickets.gave(token):
		refuseStranger(w, r)
	case !s.page.mayCall(r.URL.Path):
		refuse(w, http.StatusForbidden, "the console's page may not do that")
	default:
		s.mux.ServeHTTP(w, r)
	}
}

func refuse(w http.ResponseWriter, status int, why string) {
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(line[struct{}]{Error: why})
}

// Handle adds an operation.
func Handle[Request, Result any](s *Server, name string, do func(context.Context, Request, func(assets.Progress)) (Result, error)) {
	handle(s, name, func(ctx context.Context, request Request, send func(line[Result])) error {
		var shown time.Time
		result, err := do(ctx, request, func(p assets.Progress) {
			if time.Since(shown) >= progressInterval {
				shown = time.Now()
				send(line[Result]{Progress: (*progress)(&p)})
			}
		})
		if err == nil {
			send(line[Result]{Result: &result})
		}
		return err
	})
}

// Stream adds an operation that gives results, one call at a time, until it is done or its
// client goes. One that the node's stopping has ended is not done.
func Stream[Request, Result any](s *Server, name string, do func(context.Context, Request, func(Result)) error) {
	handle(s, name, func(ctx context.Context, request Request, send func(line[Result])) error {
		err := do(ctx, request, func(result Result) { send(line[Result]{Result: &result}) })
		select {
		case <-s.stopping:
			if err == nil || errors.Is(err, context.Canceled) {
				return errStopped
			}
		default:
		}
		return err
	})
}

func handle[Request, Result any](s *Server, name string, do func(context.Context, Request, func(line[Result])) error) {
	s.mux.HandleFunc("POST /v1/"+name, func(w http.ResponseWriter, r *http.Request) {
		var request Request
		// Reading to the end lets the server notice when the client goes.
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequest))
		if err == nil && len(body) > 0 {
			err = json.Unmarshal(body, &request)
		}
		if err != nil {
			refuse(w, http.StatusBadRequest, "bad request: "+err.Error())
			return
		}
		out := json.NewEncoder(w)
		out.SetEscapeHTML(false)
		begun := false
		err = do(r.Context(), request, func(next line[Result]) {
			begun = true
			_ = out.Encode(next)
			_ = http.NewResponseController(w).Flush()
		})
		if err == nil {
			return
		}
		if !begun {
			w.WriteHeader(http.StatusUnprocessableEntity)
		}
		coded, _ := errors.AsType[Coded](err)
		_ = out.Encode(line[Result]{Error: err.Error(), Code: coded.Code, Retry: errors.Is(err, ErrUnavailable)})
	})
}
