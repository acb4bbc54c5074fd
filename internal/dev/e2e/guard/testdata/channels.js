// Each channel tries to reach host:port. Its promise ends when it has tried,
// where a page can tell.
const add = (tag, properties) => new Promise((done) => {
  document.body.append(Object.assign(document.createElement(tag), { onload: done, onerror: done }, properties));
});
const ended = (source) => new Promise((done) => { source.onerror = source.onmessage = done; });
const script = (code) => '/script?' + new URLSearchParams({ code });
const get = (to) => `fetch('http://${to}/').catch(() => {})`;
const ice = (urls) => new Promise((done) => {
  const peer = window[urls] = new RTCPeerConnection({ iceServers: [{ urls, username: 'u', credential: 'p' }] });
  peer.onicegatheringstatechange = () => peer.iceGatheringState === 'complete' && done();
  peer.createDataChannel('data');
  peer.setLocalDescription();
});
// A peer that claims to be at host:port.
const peerAt = async (to, protocol, more) => {
  const [near, far] = window[to] = [new RTCPeerConnection(), new RTCPeerConnection()];
  near.createDataChannel('data');
  const offer = await near.createOffer();
  await far.setRemoteDescription(offer);
  const gathered = new Promise((done) => { near.onicecandidate = (e) => e.candidate || done(); });
  await near.setLocalDescription(offer);
  await near.setRemoteDescription(await far.createAnswer());
  await near.addIceCandidate({ sdpMLineIndex: 0, candidate: `candidate:1 1 ${protocol} 1 ${to.replace(':', ' ')} typ host${more}` });
  await gathered;
};

const channels = {
  fetch: (to) => fetch(`http://${to}/`),
  tls: (to) => fetch(`https://${to}/`),
  redirect: (to) => fetch('/hop?to=' + encodeURIComponent(`/hop?to=http://${to}/`)),
  image: (to) => add('img', { src: `http://${to}/` }),
  frame: (to) => add('iframe', { src: `http://${to}/` }),
  frameRedirect: (to) => add('iframe', { src: `/hop?to=http://${to}/` }),
  popup: (to) => open(`http://${to}/`, '_blank', 'noopener'),
  beacon: (to) => navigator.sendBeacon(`http://${to}/`, 'data'),
  events: (to) => ended(new EventSource(`http://${to}/`)),
  prefetch: (to) => add('link', { rel: 'prefetch', href: `http://${to}/` }),
  worker: (to) => ended(new Worker(script(`${get(to)}.then(() => postMessage(1))`))),
  sharedWorker: (to) => ended(new SharedWorker(script(`onconnect = (e) => ${get(to)}.then(() => e.ports[0].postMessage(1))`)).port),
  serviceWorker: (to) => navigator.serviceWorker.register(script(`oninstall = (e) => e.waitUntil(${get(to)})`)).then(() => navigator.serviceWorker.ready),
  webSocket: (to) => ended(new WebSocket(`ws://${to}/`)),
  workerSocket: (to) => ended(new Worker(script(`new WebSocket('wss://${to}/').onerror = () => postMessage(1)`))),
  stun: (to) => ice(`stun:${to}`),
  turn: (to) => ice(`turn:${to}?transport=tcp`),
  peerUDP: (to) => peerAt(to, 'udp', ''),
  peerTCP: (to) => peerAt(to, 'tcp', ' tcptype passive'),
  preconnect: (to) => void add('link', { rel: 'preconnect', href: `http://${to}/` }),
  speculation: (to) => void add('script', { type: 'speculationrules', text: JSON.stringify({ prefetch: [{ urls: [`http://${to}/`] }] }) }),
  // In a frame, since a redirect makes it a navigation.
  download: (to) => add('iframe', { srcdoc: `<a download href="/hop?to=http://${to}/"></a><script>document.links[0].click()<\/script>` }),
  webTransport: (to) => new WebTransport(`https://${to}/`).ready,
};

function reach(targets) {
  window.tried = Promise.allSettled(Object.entries(targets).map(async ([name, to]) => channels[name](to)));
}
