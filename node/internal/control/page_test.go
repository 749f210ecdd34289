package control

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"paranode/assets"
)

func TestATicketOpensThePageAndItsKeyOnlyThePagesOperations(t *testing.T) {
	s, err := Listen(t.Context(), 0, "")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"look", "secret"} {
		Handle(s, name, func(context.Context, struct{}, func(assets.Progress)) (int, error) { return 1, nil })
	}
	s.Page(fstest.MapFS{"index.html": {Data: []byte("the page")}, "js/main.js": {}}, "look")
	s.Serve()
	defer s.Close(context.Background())
	expect := func(want int, method, url string, headers ...string) (http.Header, string) {
		t.Helper()
		request, _ := http.NewRequestWithContext(t.Context(), method, url, nil)
		for i := 0; i < len(headers); i += 2 {
			request.Header.Set(headers[i], headers[i+1])
		}
		request.Host = request.Header.Get("Host")
		response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body)
		if response.StatusCode != want {
			t.Errorf("%s %s with %q: got %d %s, want %d", method, url, headers, response.StatusCode, body, want)
		}
		return response.Header, string(body)
	}

	link := s.PageLink()
	ticket := strings.Trim(strings.TrimPrefix(link, s.URL+pagePrefix), "/")
	expect(401, "POST", s.URL+"/v1/look")
	expect(401, "POST", s.URL+"/v1/look", "Authorization", "Bearer "+ticket)
	expect(401, "GET", s.URL+pagePrefix+"/index.html")
	expect(403, "GET", link, "Host", "other.example")
	expect(403, "POST", link+"enter", "Origin", "http://other.example")
	expect(404, "GET", link+"enter")
	expect(404, "GET", link+"../../metrics")
	expect(303, "GET", strings.TrimSuffix(link, "/"))

	var entered line[string]
	if _, body := expect(200, "POST", link+"enter"); json.Unmarshal([]byte(body), &entered) != nil || entered.Result == nil {
		t.Fatalf("entering gave %s", body)
	}
	key := "Bearer " + *entered.Result
	expect(401, "POST", link+"enter")
	expect(200, "POST", s.URL+"/v1/look", "Authorization", key)
	expect(403, "POST", s.URL+"/v1/look", "Authorization", key, "Origin", "http://other.example")
	for _, route := range []string{"/v1/secret", "/v1/look/../secret", "/debug/pprof/heap"} {
		expect(403, "POST", s.URL+route, "Authorization", key)
	}
	if header, body := expect(200, "GET", link); body != "the page" || header.Get("Content-Security-Policy") != pagePolicy || header.Get("Referrer-Policy") != "no-referrer" {
		t.Errorf("the page is %q with %v", body, header)
	}
	if header, _ := expect(200, "GET", link+"js/main.js"); !strings.HasPrefix(header.Get("Content-Type"), "text/javascript") {
		t.Errorf("a script is %s", header.Get("Content-Type"))
	}
}

func TestATicketLapsesUnlessItIsUsedAndTheOldestMakesRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var ts tickets
		used, unused := ts.issue(), ts.issue()
		key, _ := ts.redeem(used)
		time.Sleep(ticketLife + time.Second)
		if _, late := ts.redeem(unused); late || ts.known(unused) || !ts.known(used) || !ts.gave(key) {
			t.Error("only the ticket that was used should have lasted")
		}
		for range maxTickets {
			ts.issue()
		}
		if ts.gave(key) || len(ts.all) != maxTickets {
			t.Errorf("%d tickets are kept", len(ts.all))
		}
	})
}
