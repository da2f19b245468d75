package cli

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/pacesim/pacesim/internal/text/term"
)

// progressBar is one line on a terminal. The usual library for that links in an
// HTTP server, which slows the start of every command.
type progressBar struct {
	w            io.Writer
	begun, drawn time.Time
	width        int
}

// progressBarOn returns a bar that draws nothing unless w is a terminal.
func progressBarOn(w io.Writer) *progressBar {
	if !term.IsTerminal(w) {
		w = io.Discard
	}
	return &progressBar{w: w, begun: time.Now()}
}

func (b *progressBar) draw(done, total int) {
	const cells, pause = 30, 100 * time.Millisecond
	if total == 0 || time.Since(b.drawn) < pause {
		return
	}
	line := fmt.Sprintf("[%-*s] %d/%d", cells, strings.Repeat("#", cells*done/total), done, total)
	if done > 0 {
		left := time.Since(b.begun) / time.Duration(done) * time.Duration(total-done)
		line += ", " + left.Round(time.Second).String() + " left"
	}
	b.drawn, b.width = time.Now(), max(b.width, len(line))
	fmt.Fprintf(b.w, "\r%-*s", b.width, line)
}

func (b *progressBar) erase() { fmt.Fprintf(b.w, "\r%*s\r", b.width, "") }
