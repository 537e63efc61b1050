// The report's 3D view. viewer_data.cpp writes what it shows.
/**
 * @typedef {number[]} Vector
 * @typedef {number[]} Place [time or part, x, y, z, qx, qy, qz, qw], for the middle of a part's box.
 * @typedef {{centre: Vector, size: Vector, colour: Vector, shown: boolean, wide: boolean, vertices: string, indices: string}} Part
 * @typedef {{duration: number, moves: number[][], tracks: {part: number, keys: Place[]}[], shifted: Place[]}} Stage
 */
(() => {
  /** @type {<T extends Element>(selector: string, kind: new () => T) => T} */
  const element = (selector, kind) => {
    const found = document.querySelector(selector);
    if (!(found instanceof kind)) throw new Error(`The page lacks ${selector}`);
    return found;
  };
  const canvas = element("#viewer canvas", HTMLCanvasElement), context = canvas.getContext("webgl2");
  if (!context) return;
  const gl = context;
  /** @type {{up: Vector, parts: Part[], stages: Stage[]}} */
  const {up, parts, stages} = JSON.parse(element("#viewer-data", HTMLScriptElement).text);
  const caption = element("#viewer output", HTMLOutputElement), slider = element("#viewer input", HTMLInputElement);
  const playButton = element("#viewer [name=play]", HTMLButtonElement);
  document.body.classList.add("has-viewer");

  /** @type {(a: Vector, b: Vector, k?: number) => Vector} */
  const add = (a, b, k = 1) => a.map((x, i) => x + k * b[i]);
  /** @type {(a: Vector, k: number) => Vector} */
  const times = (a, k) => a.map(x => k * x);
  /** @type {(a: Vector, b: Vector) => number} */
  const dot = (a, b) => a.reduce((sum, x, i) => sum + x * b[i], 0);
  /** @type {(a: Vector, b: Vector) => Vector} */
  const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
  /** @type {(x: number, low: number, high: number) => number} */
  const clamp = (x, low, high) => Math.min(Math.max(x, low), high);

  const program = /** @type {WebGLProgram} */ (gl.createProgram());
  /** @type {(kind: number, source: string) => void} */
  const addShader = (kind, source) => {
    const shader = /** @type {WebGLShader} */ (gl.createShader(kind));
    gl.shaderSource(shader, "#version 300 es\nprecision highp float;" + source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  };
  addShader(gl.VERTEX_SHADER, `
      layout(location = 0) in vec3 share;
      uniform vec3 size, centre; uniform vec4 turn; uniform mat3 view; uniform vec3 lens;
      out vec3 seen;
      void main() {
        vec3 p = (share - 0.5) * size;
        seen = (p + 2.0 * cross(turn.xyz, cross(turn.xyz, p) + turn.w * p) + centre) * view;
        gl_Position = vec4(seen * lens, 1);
      }`);
  addShader(gl.FRAGMENT_SHADER, `
      in vec3 seen; uniform vec3 colour; out vec4 pixel;
      void main() {
        vec3 n = normalize(cross(dFdx(seen), dFdy(seen)));
        pixel = vec4(colour * (0.42 + 0.22 * n.z + 0.42 * max(dot(n, vec3(-0.36, 0.7, 0.62)), 0.0)), 1);
      }`);
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.enable(gl.DEPTH_TEST);
  const uniforms = Object.fromEntries(["size", "centre", "turn", "view", "lens", "colour"].map(name => [name, gl.getUniformLocation(program, name)]));

  // Gives the count of bytes.
  /** @type {(target: number, text: string) => number} */
  const upload = (target, text) => {
    const bytes = Uint8Array.from(atob(text), c => c.charCodeAt(0));
    gl.bindBuffer(target, gl.createBuffer());
    gl.bufferData(target, bytes, gl.STATIC_DRAW);
    return bytes.length;
  };
  const meshes = parts.map(part => {
    const array = gl.createVertexArray();
    gl.bindVertexArray(array);
    upload(gl.ARRAY_BUFFER, part.vertices);
    gl.enableVertexAttribArray(0);
    gl.vertexAttribPointer(0, 3, gl.UNSIGNED_SHORT, true, 0, 0);
    return {array, count: upload(gl.ELEMENT_ARRAY_BUFFER, part.indices) / (part.wide ? 4 : 2)};
  });

  // Steps are numbered from 1 in the order of assembly, and 0 shows the whole. `done` is the share of the step.
  let step = 0, done = 1, playing = false, runOn = false, lastFrame = 0, scene = sceneOf();
  let yaw = 0.7, pitch = 0.43, zoom = 1, pan = [0, 0];

  /** @param {Place[]} keys @param {number} time */
  function placeAt(keys, time) {
    const next = clamp(keys.filter(key => key[0] <= time).length, 1, keys.length - 1), a = keys[next - 1], b = keys[next];
    const share = clamp((time - a[0]) / (b[0] - a[0]), 0, 1), place = add(times(a, 1 - share), b, share);
    const turn = add(times(a.slice(4), 1 - share), b.slice(4), dot(a.slice(4), b.slice(4)) < 0 ? -share : share);
    return [...place.slice(0, 4), ...times(turn, 1 / Math.hypot(...turn))];
  }

  /**
   * The group that a stage works on, where earlier stages have left its parts, and a ball that holds it throughout.
   * @param {Stage} [stage]
   */
  function sceneOf(stage) {
    const places = parts.map(part => [0, ...part.centre, 0, 0, 0, 1]), groups = parts.map(() => 0);
    let groupCount = 0;
    for (const earlier of stage ? stages.slice(0, stages.indexOf(stage)) : []) {
      for (const place of earlier.shifted) places[place[0]] = place;
      for (const move of earlier.moves) {
        ++groupCount;
        for (const part of move) groups[part] = groupCount;
      }
    }
    const members = [...parts.keys()].filter(k => parts[k].shown && groups[k] === (stage ? groups[stage.moves[0][0]] : 0));
    const tracks = new Map((stage?.tracks ?? []).map(track => [track.part, track.keys]));
    let low = [Infinity, Infinity, Infinity], high = times(low, -1);
    for (const k of members) {
      for (const place of tracks.get(k) ?? [places[k]]) {
        low = low.map((x, i) => Math.min(x, place[i + 1] - parts[k].size[i] / 2));
        high = high.map((x, i) => Math.max(x, place[i + 1] + parts[k].size[i] / 2));
      }
    }
    return {stage, duration: stage?.duration ?? 1, members, places, tracks, middle: times(add(low, high), 0.5), radius: Math.hypot(...add(high, low, -1)) / 2};
  }

  function draw() {
    const width = Math.round(canvas.clientWidth * devicePixelRatio), height = Math.round(canvas.clientHeight * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height) [canvas.width, canvas.height] = [width, height];
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    const across = up[0] ? [0, 1, 0] : [1, 0, 0], front = cross(across, up);
    const right = add(times(across, Math.cos(yaw)), front, -Math.sin(yaw));
    const back = add(times(cross(right, up), Math.cos(pitch)), up, Math.sin(pitch)), above = cross(back, right);
    const target = add(add(scene.middle, right, pan[0] * scene.radius), above, pan[1] * scene.radius), scale = zoom / scene.radius;
    gl.uniformMatrix3fv(uniforms.view, false, times([...right, ...above, ...back], scale));
    gl.uniform3f(uniforms.lens, Math.min(height / width, 1), Math.min(width / height, 1), -0.5 / zoom);
    for (const k of scene.members) {
      const part = parts[k], keys = scene.tracks.get(k), place = keys ? placeAt(keys, (1 - done) * scene.duration) : scene.places[k];
      gl.uniform3fv(uniforms.size, part.size);
      gl.uniform3fv(uniforms.centre, add(place.slice(1, 4), target, -1));
      gl.uniform4fv(uniforms.turn, place.slice(4));
      gl.uniform3fv(uniforms.colour, times(keys ? [240, 127, 46] : scene.stage ? [185, 194, 204] : part.colour, 1 / 255));
      gl.bindVertexArray(meshes[k].array);
      gl.drawElements(gl.TRIANGLES, meshes[k].count, part.wide ? gl.UNSIGNED_INT : gl.UNSIGNED_SHORT, 0);
    }
    slider.valueAsNumber = done;
    playButton.textContent = playing ? "Pause" : "Play";
  }

  /** @param {number} number */
  function show(number) {
    step = clamp(number, 0, stages.length);
    scene = sceneOf(stages[stages.length - step]);
    done = step ? 0 : 1;
    caption.textContent = step ? `${step}. ${element(`#step-${step} b`, HTMLElement).textContent}` : "The whole assembly";
  }

  /** @param {number} now */
  function advance(now) {
    if (!playing) return;
    done = Math.min(done + clamp((now - lastFrame) / 1000, 0, 0.2) / scene.duration, 1);
    lastFrame = now;
    if (done === 1 && runOn && step < stages.length) show(step + 1);
    playing = done < 1;
    draw();
    if (playing) requestAnimationFrame(advance);
  }

  /** @param {boolean} toTheEnd */
  function play(toTheEnd) {
    runOn = toTheEnd;
    if (!playing && step) requestAnimationFrame(now => advance(lastFrame = now));
    playing = step > 0;
    draw();
  }

  playButton.onclick = () => {
    if (playing) {
      playing = false;
      return draw();
    }
    if (done === 1) show(step < stages.length ? step + 1 : 1);
    play(true);
  };
  for (const button of Array.from(document.querySelectorAll("button")).filter(other => other !== playButton)) {
    button.onclick = () => {
      show(button.dataset.by ? step + Number(button.dataset.by) : Number(button.dataset.step));
      if (button.dataset.step) element("#viewer", HTMLElement).scrollIntoView({block: "nearest"});
      play(false);
    };
  }
  slider.oninput = () => {
    [done, playing] = [slider.valueAsNumber, false];
    draw();
  };
  canvas.onpointerdown = event => canvas.setPointerCapture(event.pointerId);
  canvas.oncontextmenu = event => event.preventDefault();
  canvas.onpointermove = ({buttons, shiftKey, movementX, movementY}) => {
    if (!buttons) return;
    if (buttons === 1 && !shiftKey) [yaw, pitch] = [yaw - 0.008 * movementX, clamp(pitch + 0.008 * movementY, -1.57, 1.57)];
    else pan = add(pan, [-movementX, movementY], 2 / (zoom * canvas.clientHeight));
    draw();
  };
  canvas.addEventListener("wheel", event => {
    event.preventDefault();
    zoom = clamp(zoom * (event.deltaY < 0 ? 1.15 : 1 / 1.15), 0.3, 200);
    draw();
  }, {passive: false});
  canvas.ondblclick = () => {
    [yaw, pitch, zoom, pan] = [0.7, 0.43, 1, [0, 0]];
    draw();
  };
  show(0);
  new ResizeObserver(draw).observe(canvas);
})();
