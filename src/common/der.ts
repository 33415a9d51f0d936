// The few ASN.1 forms that `node:crypto` wants keys and certificates in, and cannot write itself.

/** A value of under 64 kB. */
export function der(tag: number, ...parts: Uint8Array[]): Buffer {
  const body = Buffer.concat(parts);
  const size = body.length;
  const length = size < 0x80 ? [size] : size < 0x100 ? [0x81, size] : [0x82, size >> 8, size & 0xff];
  return Buffer.concat([Buffer.from([tag, ...length]), body]);
}

export const derSequence = (...parts: Uint8Array[]): Buffer => der(0x30, ...parts);

export const derIdentifier = (hex: string): Buffer => der(0x06, Buffer.from(hex, "hex"));

export const derBits = (bytes: Uint8Array): Buffer => der(0x03, Buffer.of(0), bytes);

/** From an unsigned number without leading zeros. */
export const derInteger = (bytes: Uint8Array): Buffer => der(0x02, Buffer.alloc((bytes[0] ?? 0) >> 7), bytes);
