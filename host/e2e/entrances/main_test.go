// Package entrances tests the chain from each entrance, through the service and the relay, to a real tab.
package entrances

import (
	"testing"

	"tabwire/host/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

type args = harness.Args

// counterPage counts its own clicks, which tells how often an op really ran.
const counterPage = `<title>Counter</title>
<button onclick="out.textContent = 'clicked ' + ++clicks">Count</button><p id="out"></p>
<script>clicks = 0</script>`

// waitForever keeps a call in flight.
var waitForever = harness.Op("wait", "", "text", "never shown", "timeout_ms", 60_000)
