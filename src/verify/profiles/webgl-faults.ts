// Faults of WebGL2 drivers that lie outside the shader compiler.
import type { Profile } from './patches.js';
import { installWatchdog } from './watchdog.js';
import { glPrototype, interceptContexts, interceptDraws, loseContext, targetFormats } from './webgl.js';

const COMPLETION_STATUS_KHR = 0x91b1;

export const WEBGL_FAULTS: Record<string, Profile> = {
  watchdog: {
    description: 'A draw whose area times its longest run of loop iterations passes 2^24 is silently dropped.',
    install: (patches) => installWatchdog(patches, 2 ** 24),
  },
  'vertex-watchdog': {
    description: 'A draw of more than 32,768 vertices is silently dropped.',
    install: (patches) => interceptDraws(patches, ({ vertices, proceed }) => vertices > 2 ** 15 || proceed()),
  },
  'fussy-points': {
    description: 'Points are dropped unless `gl_PointSize` is written and attribute 0 is enabled.',
    install: (patches) =>
      interceptDraws(patches, ({ gl, mode, vertex, proceed }) => {
        if (mode !== gl.POINTS) proceed();
        else if (vertex.includes('gl_PointSize') && gl.getVertexAttrib(0, gl.VERTEX_ATTRIB_ARRAY_ENABLED)) proceed();
      }),
  },
  'broken-points': {
    description: 'Points are never drawn.',
    install: (patches) => interceptDraws(patches, ({ gl, mode, proceed }) => mode === gl.POINTS || proceed()),
  },
  'broken-float-targets': {
    description: 'Float targets are offered and complete, and draws to them do nothing.',
    install(patches) {
      const formatsOf = targetFormats(patches);
      interceptDraws(patches, ({ gl, proceed }) => formatsOf(gl).some((name) => name.endsWith('F')) || proceed());
    },
  },
  'broken-attachments': {
    description: 'A framebuffer of more than two textures is complete, and draws to it do nothing.',
    install(patches) {
      const formatsOf = targetFormats(patches);
      interceptDraws(patches, ({ gl, proceed }) => formatsOf(gl).length > 2 || proceed());
    },
  },
  'webgl-first-run-only': {
    description: 'After the first read-back, a program that has drawn before draws nothing.',
    install(patches) {
      const [drawn, spent] = [new Set<WebGLProgram>(), new WeakSet<WebGLProgram>()];
      interceptDraws(patches, ({ program, proceed }) => spent.has(program) || (drawn.add(program), proceed()));
      patches.wrap(glPrototype(), 'readPixels', (_, __, proceed) => {
        drawn.forEach((program) => spent.add(program));
        drawn.clear();
        proceed();
      });
    },
  },
  'null-fences': {
    description: '`fenceSync` gives null.',
    install: (patches) => patches.wrap(glPrototype(), 'fenceSync', () => null),
  },
  'stuck-fences': {
    description: 'A fence never signals.',
    install(patches) {
      patches.wrap(glPrototype(), 'clientWaitSync', (gl) => gl.TIMEOUT_EXPIRED);
      patches.wrap(glPrototype(), 'getSyncParameter', (gl, [, name], proceed) =>
        name === gl.SYNC_STATUS ? gl.UNSIGNALED : proceed(),
      );
    },
  },
  'stuck-links': {
    description: 'A link in the background never says that it is complete.',
    install(patches) {
      patches.wrap(glPrototype(), 'getExtension', (_, [name], proceed) =>
        (name as string) === 'KHR_parallel_shader_compile' ? { COMPLETION_STATUS_KHR } : proceed(),
      );
      patches.wrap(glPrototype(), 'getProgramParameter', (_, [, name], proceed) =>
        name === COMPLETION_STATUS_KHR ? false : proceed(),
      );
    },
  },
  'dead-context': {
    description: 'A WebGL2 context is lost as soon as it is made.',
    install: (patches) =>
      interceptContexts(patches, (proceed) => {
        const gl = proceed();
        if (gl) loseContext(gl);
        return gl;
      }),
  },
};
