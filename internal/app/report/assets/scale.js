
// A scale maps the values of an axis onto 0 to 1, and picks about a given number of ticks.
function makeScale(axis, values) {
  if (axis.names) {
    return { share: (v) => 1 - (v + 0.5) / axis.names.length, ticks: () => axis.names.map((_, i) => i) };
  }
  const usable = values.concat(axis.include ?? []).filter((v) => Number.isFinite(v) && (axis.scale !== "log" || v > 0));
  const sorted = usable.length ? Float64Array.from(usable).sort() : [1];
  const [low, high] = [sorted[0], sorted.at(-1)];
  const kind = axis.scale === "log" ? logScale(low, high) : axis.scale === "signed" ? signedScale(sorted) : null;
  const warp = kind?.warp ?? ((v) => v);
  const span = warp(high) - warp(low);
  const pad = span ? span * (axis.hidden ? 0 : 0.03) : Math.abs(warp(low)) / 10 || 1;
  const share = (v) => (warp(v) - warp(low) + pad) / (span + 2 * pad);
  const inside = (ticks) => ticks.filter((v) => share(v) >= 0 && share(v) <= 1);
  return {
    share,
    ticks(count) {
      const decades = inside(kind?.ticks(count) ?? []);
      return decades.length > 2 ? decades : inside(evenTicks(low, high, count, axis.whole));
    },
  };
}

function evenTicks(low, high, count, whole) {
  if (!(high - low > 0 && high - low < Infinity)) return [low];
  const rough = (high - low) / count;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(unit * [1, 2, 5, 10].find((m) => m * unit * 1.3 >= rough), whole ? 1 : 0);
  const first = Math.floor(low / step);
  return Array.from({ length: 2 * count + 2 }, (_, i) => tidy((first + i) * step));
}

function powers(from, to, count) {
  const step = Math.max(1, Math.ceil((to - from) / count));
  const ticks = [];
  for (let power = Math.ceil(from / step) * step; power <= to; power += step) ticks.push(Number(`1e${power}`));
  return ticks;
}

function logScale(low, high) {
  const [from, to] = [Math.floor(Math.log10(low)), Math.ceil(Math.log10(high))];
  const multiples = high / low < 1000 ? [1, 2, 5] : [1];
  return { warp: Math.log10, ticks: (count) => powers(from, to, multiples.length > 1 ? 4 : count).flatMap((p) => multiples.map((m) => tidy(m * p))) };
}

// The linear part holds about the smallest third of the values. Values of one order need no such scale.
function signedScale(values) {
  const sizes = values.map(Math.abs).filter((v) => v > 0).sort();
  const top = Math.log10(sizes.at(-1));
  const knee = Math.floor(Math.max(Math.log10(sizes[Math.floor(sizes.length / 3)]), top - 6));
  if (!(top - knee > 2.5)) return null;
  return {
    warp: (v) => Math.asinh(v / 10 ** knee),
    ticks: (count) => [0, ...powers(knee + 1, Math.ceil(top), Math.ceil(count / 2)).flatMap((p) => [p, -p])],
  };
}
