package gallery

import (
	"crypto/sha256"
	"fmt"

	"paranode/assets/vrml"
)

// decodeScene decodes a VRML or X3D file with its sensors and routes.
func decodeScene(data []byte, open func(string) ([]byte, error)) (*vrml.Scene, error) {
	return vrml.DecodeScene(data, open)
}

// WarnOfScene reports, once, what a scene has left out since it came alive.
func (g *Gallery) WarnOfScene(name, warning string) {
	if err := fmt.Errorf("scene %.300q: %w: %s", name, ErrWarning, warning); g.reports.to != nil {
		g.reports.once(sha256.Sum256([]byte(err.Error())), err)
	}
}
