package bundle

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"

	"github.com/ulikunitz/xz/lzma"
)

// maxDictionary is four times what "xz -9" uses.
const maxDictionary = 256 << 20

var errDictionary = fmt.Errorf("%w: the limit is %d MiB for the dictionary of xz; unpack it first", ErrTooLarge, maxDictionary>>20)

// dictionaryGuard fails before a block of xz data that declares too large a dictionary.
// The decoder would allocate any size, and has no limit of its own.
type dictionaryGuard struct {
	source *bufio.Reader
	// cleared counts the next bytes, in which no such block begins.
	cleared int
}

func (g *dictionaryGuard) Read(p []byte) (int, error) {
	// Only decoding tells where a block ends, but each begins at a multiple of four.
	const alignment, longestHeader = 4, 1024
	if g.cleared == 0 {
		ahead, err := g.source.Peek(g.source.Size())
		if len(ahead) == 0 {
			return 0, err
		}
		end := len(ahead)
		if err == nil {
			end -= longestHeader
		}
		for i := 0; i < end; i += alignment {
			if declaredDictionary(ahead[i:]) > maxDictionary {
				return 0, errDictionary
			}
		}
		g.cleared = end
	}
	n, err := g.source.Read(p[:min(len(p), g.cleared)])
	g.cleared -= n
	return n, err
}

// declaredDictionary returns the size in the block header that data begins with, or zero.
func declaredDictionary(data []byte) int64 {
	const lzma2 = "\x21\x01" // the filter's ID, and the length of its one property
	length := 4 * int(data[0])
	if length == 0 || len(data) < length+crc32.Size {
		return 0
	}
	fields := bytes.TrimRight(data[:length], "\x00")
	last := len(fields) - 1
	if !bytes.HasSuffix(fields[:last], []byte(lzma2)) || crc32.ChecksumIEEE(data[:length]) != binary.LittleEndian.Uint32(data[length:]) {
		return 0
	}
	size, _ := lzma.DecodeDictCap(fields[last]) // The decoder refuses what is no size.
	return size
}
