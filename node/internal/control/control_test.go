package control

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"paranode/assets"
)

func serve(t *testing.T) (s *Server, calls *atomic.Int32) {
	s, err := Listen(t.Context(), 0, "")
	if err != nil {
		t.Fatal(err)
	}
	calls = &atomic.Int32{}
	Handle(s, "half", func(_ context.Context, n int, progress func(assets.Progress)) (int, error) {
		calls.Add(1)
		if n > 100 {
			progress(assets.Progress{Done: 1, Total: 2})
		}
		if n%2 != 0 {
			return 0, errors.New("odd")
		}
		return n / 2, nil
	})
	s.Serve()
	t.Cleanup(func() { s.Close(context.Background()) })
	return s, calls
}

func TestACallGivesProgressAndThenAResultOrAnError(t *testing.T) {
	s, _ := serve(t)
	for _, n := range []int{0, 4, 5, 200, 201} {
		var seen assets.Progress
		got, err := Call[int, int](t.Context(), s.URL, s.Token, "half", n, func(p assets.Progress) { seen = p })
		if n%2 == 0 && (err != nil || got != n/2) || n%2 != 0 && (err == nil || err.Error() != "odd") || (seen.Total == 2) != (n > 100) {
			t.Errorf("half of %d: got %d, %v, after %+v", n, got, err, seen)
		}
	}
	s.Close(t.Context())
	if _, err := Call[int, int](t.Context(), s.URL, s.Token, "half", 2, nil); !errors.Is(err, ErrUnavailable) {
		t.Errorf("after closing: %v", err)
	}
}

func TestOnlyTheOwnerGetsIn(t *testing.T) {
	s, calls := serve(t)
	for name, c := range map[string]struct {
		change func(*http.Request)
		want   int
	}{
		"the token":       {func(*http.Request) {}, http.StatusOK},
		"its own origin":  {func(r *http.Request) { r.Header.Set("Origin", s.URL) }, http.StatusOK},
		"no token":        {func(r *http.Request) { r.Header.Del("Authorization") }, http.StatusUnauthorized},
		"a wrong token":   {func(r *http.Request) { r.Header.Set("Authorization", "Bearer "+s.Token[1:]) }, http.StatusUnauthorized},
		"another origin":  {func(r *http.Request) { r.Header.Set("Origin", "http://127.0.0.1:1") }, http.StatusForbidden},
		"a null origin":   {func(r *http.Request) { r.Header.Set("Origin", "null") }, http.StatusForbidden},
		"a rebound name":  {func(r *http.Request) { r.Host = "rebound.example:" + r.URL.Port() }, http.StatusForbidden},
		"a plain request": {func(r *http.Request) { r.Method = http.MethodGet }, http.StatusMethodNotAllowed},
	} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, s.URL+"/v1/half", strings.NewReader("2"))
		request.Header.Set("Authorization", "Bearer "+s.Token)
		c.change(request)
		calls.Store(0)
		response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
		if err != nil {
			t.Fatal(err)
		}
		_ = response.Body.Close()
		if response.StatusCode != c.want || (calls.Load() == 1) != (c.want == http.StatusOK) {
			t.Errorf("%s: status %d after %d calls, want %d", name, response.StatusCode, calls.Load(), c.want)
		}
	}
}

func TestAStreamEndsWellOnlyIfItWasDone(t *testing.T) {
	for ending, want := range map[string]string{"done": "", "failed": "odd", "stopped": "stopped before", "killed": "stopped before"} {
		ctx, stop := context.WithCancel(t.Context())
		s, err := Listen(ctx, 0, "")
		if err != nil {
			t.Fatal(err)
		}
		Stream(s, "count", func(ctx context.Context, _ struct{}, send func(int)) error {
			switch send(7); ending {
			case "failed":
				return errors.New("odd")
			case "stopped":
				stop()
				<-ctx.Done()
			case "killed":
				panic(http.ErrAbortHandler)
			}
			return nil
		})
		s.Serve()
		got := 0
		err = Watch(t.Context(), s.URL, s.Token, "count", struct{}{}, func(n int) { got += n })
		if got != 7 || (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %d, %v", ending, got, err)
		}
		stop()
		s.Close(t.Context())
	}
}
