package catalog

import (
	"hash/maphash"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/engine/kernel"
)

// answerCache keeps small answers of pure plugins in a table of fixed size,
// where a new answer replaces whichever has its slot.
type answerCache struct {
	slots [16 << 10]atomic.Pointer[cachedAnswer]
}

type cachedAnswer struct {
	// plugin is drawn for each configured plugin: one tenant, digest, kind, name and config.
	plugin  maphash.Seed
	request string
	answer  *kernel.Answer
}

const maxCachedBytes = 512 // of a request and its answer together

// cacheable reports whether a plugin is pure, and reads only what the engine
// says of the call. Requests that hold times or users' values seldom repeat.
func cacheable(setup *abi.Setup) bool {
	return setup.Pure && !slices.ContainsFunc(setup.Reads, func(path abi.Path) bool {
		return len(path) < 2 || path[0] != abi.TierCall || path[1] == "deadline" || strings.HasSuffix(path[1], "_at")
	})
}

// hasPayload reports whether a request holds some of call.payload.
func hasPayload(setup *abi.Setup, request []byte) bool {
	for _, path := range setup.Reads {
		var v []byte
		if v, request, _ = abi.NextValue(request); len(v) > 0 && path[1] == "payload" {
			return true
		}
	}
	return false
}

// around returns a call that asks the plugin only for what it has not answered lately.
func (c *answerCache) around(setup *abi.Setup, call func([]byte) (*kernel.Answer, error)) func([]byte) (*kernel.Answer, error) {
	plugin := maphash.MakeSeed()
	return func(request []byte) (*kernel.Answer, error) {
		if len(request) > maxCachedBytes || hasPayload(setup, request) {
			return call(request)
		}
		slot := &c.slots[maphash.Bytes(plugin, request)%uint64(len(c.slots))]
		if hit := slot.Load(); hit != nil && hit.plugin == plugin && hit.request == string(request) {
			return hit.answer, nil
		}
		answer, err := call(request)
		if err == nil && answer.Failure == nil && len(request)+len(answer.JSON) <= maxCachedBytes {
			slot.Store(&cachedAnswer{plugin, string(request), answer})
		}
		return answer, err
	}
}
