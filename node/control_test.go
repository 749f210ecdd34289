package node_test

import (
	"net/http"
	"strings"
	"testing"

	"paranode/node/internal/home"
)

// operations are promised, as docs/protocols.md describes them.
const operations = `ask connect console deliver deploy describe develop dis doctor evaluate export export-key find fsck gc get
	groups import import-key keys log ls map move network neuron overview pin ping publish releases restore rollback send
	state status trace unpin`

func TestEveryPromisedOperationIsServed(t *testing.T) {
	dir := t.TempDir()
	alone(t, dir)
	api := must(home.ReadControl(dir))
	// A request that is no object is refused before the operation does anything.
	post := func(name string) int {
		request := must(http.NewRequestWithContext(t.Context(), http.MethodPost, api.URL+"/v1/"+name, strings.NewReader("7")))
		request.Header.Set("Authorization", "Bearer "+api.Token)
		request.Close = true
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		return response.StatusCode
	}
	for name := range strings.FieldsSeq(operations) {
		if status := post(name); status != http.StatusBadRequest {
			t.Errorf("%s answers %d", name, status)
		}
	}
	if status := post("unheard-of"); status != http.StatusNotFound {
		t.Errorf("an unknown operation answers %d", status)
	}
}
