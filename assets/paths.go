package assets

import "context"

// Paths returns those of [Folder.Files].
func (f *Folder) Paths(ctx context.Context) ([]string, error) { return pathsOf(f.Files(ctx)) }

// Paths returns those of [Release.Files].
func (r *Release) Paths(ctx context.Context) ([]string, error) { return pathsOf(r.Files(ctx)) }

func pathsOf(entries []Entry, err error) ([]string, error) {
	paths := make([]string, len(entries))
	for i, entry := range entries {
		paths[i] = entry.Path
	}
	return paths, err
}
