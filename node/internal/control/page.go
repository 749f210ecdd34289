package control

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"strings"
)

const (
	pagePrefix = "/console/"
	// pagePolicy lets the page run its own files and call its own origin. No string
	// can become markup or code in it, and no other page can frame it.
	pagePolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
	howToOpen = "To open this node's console, run:\n\n    paranode console\n\nEach link that it gives works once, and only until the node stops.\n"
)

// Package mime asks the system, and Windows may say that a script is plain text.
var pageTypes = map[string]string{
	".html": "text/html; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8", ".svg": "image/svg+xml",
}

// page is a web page, and the operations that it may call.
type page struct {
	files      fs.FS
	operations []string
	tickets    tickets
}

// Page offers files, from index.html, to those who come by PageLink, and lets them call
// the named operations. It must be called before Serve.
func (s *Server) Page(files fs.FS, operations ...string) {
	s.page.files, s.page.operations = files, operations
}

// PageLink makes a URL that admits one browser tab.
func (s *Server) PageLink() string { return s.URL + pagePrefix + s.page.tickets.issue() + "/" }

func (p *page) mayCall(route string) bool {
	name, isOperation := strings.CutPrefix(route, "/v1/")
	return isOperation && slices.Contains(p.operations, name)
}

// ServeHTTP answers GET /console/TICKET/FILE and POST /console/TICKET/enter.
func (p *page) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	id, file, inFolder := strings.Cut(strings.TrimPrefix(r.URL.Path, pagePrefix), "/")
	switch {
	case !p.tickets.known(id):
		refuseStranger(w, r)
	case !inFolder:
		http.Redirect(w, r, pagePrefix+id+"/", http.StatusSeeOther)
	case r.Method == http.MethodPost && file == "enter":
		if key, ok := p.tickets.redeem(id); ok {
			_ = json.NewEncoder(w).Encode(line[string]{Result: &key}) // the client has gone
		} else {
			refuse(w, http.StatusUnauthorized, "this link has been used: run `paranode console` for another")
		}
	default:
		file = cmp.Or(file, "index.html")
		data, err := fs.ReadFile(p.files, file)
		if err != nil {
			refuse(w, http.StatusNotFound, "the console has no such file")
			return
		}
		w.Header().Set("Content-Type", cmp.Or(pageTypes[path.Ext(file)], "application/octet-stream"))
		_, _ = w.Write(data) // the client has gone
	}
}

// confine tells a browser to keep an answer from other pages, and from its disk.
func confine(h http.Header) {
	h.Set("Content-Security-Policy", pagePolicy)
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Referrer-Policy", "no-referrer")
	h.Set("Cross-Origin-Opener-Policy", "same-origin")
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("Cache-Control", "no-store")
}

// refuseStranger answers a browser in text, since it would save lines of JSON as a file.
func refuseStranger(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("WWW-Authenticate", "Bearer")
	if strings.Contains(r.Header.Get("Accept"), "text/html") {
		http.Error(w, howToOpen, http.StatusUnauthorized)
		return
	}
	refuse(w, http.StatusUnauthorized, "send the token from the home's control.json as Authorization: Bearer TOKEN, or for the web page run `paranode console`")
}
