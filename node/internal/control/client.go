package control

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"

	"paranode/assets"
)

// Call runs an operation on the server at url, for as long as it takes.
func Call[Request, Result any](ctx context.Context, url, token, name string, request Request, report func(assets.Progress)) (result Result, err error) {
	answered := false
	err = ask(ctx, url, token, name, request, report, func(first Result) bool { result, answered = first, true; return false })
	if err == nil && !answered {
		err = cutOff(ctx, io.EOF)
	}
	return result, err
}

// Watch runs an operation that Stream has added, until it is done or fails, or ctx ends.
func Watch[Request, Result any](ctx context.Context, url, token, name string, request Request, each func(Result)) error {
	return ask(ctx, url, token, name, request, nil, func(next Result) bool { each(next); return true })
}

// ask gives results to take until that wants no more, or there are none.
func ask[Request, Result any](ctx context.Context, url, token, name string, request Request, report func(assets.Progress), take func(Result) bool) error {
	ping, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	switch err := post(ping, url, token, "ping", struct{}{}, nil, func(struct{}) bool { return false }); {
	case err == nil:
		return post(ctx, url, token, name, request, report, take)
	case ctx.Err() != nil:
		return ctx.Err()
	case ping.Err() != nil:
		return errors.New("the home is in use by a node that does not answer: if it is suspended, resume or stop it; or choose another home with --home")
	}
	return ErrUnavailable
}

func post[Request, Result any](ctx context.Context, url, token, name string, request Request, report func(assets.Progress), take func(Result) bool) error {
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	call, err := http.NewRequestWithContext(ctx, http.MethodPost, url+"/v1/"+name, bytes.NewReader(body))
	if err != nil {
		return err
	}
	call.Header.Set("Authorization", "Bearer "+token)
	call.Header.Set("Content-Type", "application/json")
	// A transport of its own, so that no proxy setting can see the token.
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(call)
	var failed *net.OpError
	if errors.As(err, &failed) && failed.Op == "dial" && ctx.Err() == nil {
		return ErrUnavailable
	}
	if err != nil {
		return cutOff(ctx, err)
	}
	defer response.Body.Close()
	// A wrong token was left by a node that is gone.
	if response.StatusCode == http.StatusUnauthorized {
		return ErrUnavailable
	}
	if response.StatusCode == http.StatusNotFound {
		return fmt.Errorf("the home's node is too old to %s: restart it", name)
	}
	for lines := json.NewDecoder(response.Body); ; {
		var next struct {
			line[Result]
			// Raw is there even if it is null, as an empty list is.
			Raw json.RawMessage `json:"result"`
		}
		switch err := lines.Decode(&next); {
		case errors.Is(err, io.EOF): // a chunked answer that is cut off gives another error
			return nil
		case err != nil:
			return cutOff(ctx, err)
		case next.Retry:
			return ErrUnavailable
		case next.Error != "":
			return errors.New(next.Error)
		case next.Raw != nil:
			var result Result
			if err := json.Unmarshal(next.Raw, &result); err != nil {
				return cutOff(ctx, err)
			}
			if !take(result) {
				return nil
			}
		case next.Progress != nil && report != nil:
			report(assets.Progress(*next.Progress))
		}
	}
}

func cutOff(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fmt.Errorf("the home's node stopped before it had answered: %w: try again", err)
}
