// GLSL for the formats that have several channels to a word. For halves, it calls the helpers of glsl/half-library.ts.
import { formatInfo, type StorageFormat } from '../../../ir/texture-formats.js';

function eachChannel(helper: string, vector: string): string {
  return [...'xyzw'].map((channel) => `${helper}(${vector}.${channel})`).join(', ');
}

/** The value of the texel `raw`. */
export function unpacking(format: StorageFormat): string {
  const { bits, encoding, blueFirst } = formatInfo(format);
  const raised = bits === 8 ? 'raw.xxxx << uvec4(24, 16, 8, 0)' : 'raw.xxyy << uvec4(16, 0, 16, 0)';
  const fields = encoding[0] === 's' ? 'ivec4' : 'uvec4';
  const value = {
    unorm: 'vec4(fields) / 255.0',
    snorm: 'max(vec4(fields) / 127.0, -1.0)',
    uint: 'fields',
    sint: 'fields',
    float: `vec4(${eachChannel('wgsl_fromHalf', 'fields')})`,
  }[encoding];
  return `${fields} fields = ${fields}(${raised})${blueFirst ? '.zyxw' : ''} >> ${32 - bits};
  return ${value};`;
}

/** The texel that holds `value`. */
export function packing(format: StorageFormat): string {
  const { bits, encoding, blueFirst } = formatInfo(format);
  const largest = 2 ** bits - 1;
  const fields = {
    unorm: 'floor(clamp(value, 0.0, 1.0) * 255.0 + 0.5)',
    snorm: 'ivec4(floor(clamp(value, -1.0, 1.0) * 127.0 + 0.5))',
    uint: `min(value, ${largest}u)`,
    sint: `clamp(value, ${~(largest >> 1)}, ${largest >> 1})`,
    float: eachChannel('wgsl_toHalf', 'value'),
  }[encoding];
  return `uvec4 fields = uvec4(${fields})${blueFirst ? '.zyxw' : ''} & ${largest}u;
  return uvec4(${bits === 8 ? 'fields.x | fields.y << 8 | fields.z << 16 | fields.w << 24, 0' : 'fields.xz | fields.yw << 16'}, 0, 0);`;
}
