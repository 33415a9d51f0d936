// Reads OpenPGP packets, as far as checking a detached signature needs.
// https://www.rfc-editor.org/rfc/rfc4880#section-4

export interface PgpPacket {
  tag: number;
  body: Buffer;
}

/** Every method throws a `RangeError` past the end. */
export class PgpReader {
  offset = 0;

  constructor(private readonly data: Buffer) {}

  bytes(length: number): Buffer {
    if (this.offset + length > this.data.length) throw new RangeError("The packet ends early.");
    return this.data.subarray(this.offset, (this.offset += length));
  }

  number(length = 1): number {
    return this.bytes(length).readUIntBE(0, length);
  }

  /** A multiprecision integer, which starts with its length in bits. */
  integer(): Buffer {
    return this.bytes(Math.ceil(this.number(2) / 8));
  }
}

export function packetsIn(data: Buffer): PgpPacket[] {
  const reader = new PgpReader(data);
  const packets: PgpPacket[] = [];
  while (reader.offset < data.length) {
    const header = reader.number();
    if (header < 0x80) throw new RangeError("This is no packet.");
    const isNewFormat = header >= 0xc0;
    const oldLength = (): number => (header % 4 === 3 ? data.length - reader.offset : reader.number(2 ** (header % 4)));
    const length = isNewFormat ? newLength(reader) : oldLength();
    packets.push({ tag: isNewFormat ? header & 0x3f : (header >> 2) & 0x0f, body: reader.bytes(length) });
  }
  return packets;
}

function newLength(reader: PgpReader): number {
  const first = reader.number();
  if (first < 192) return first;
  if (first < 224) return ((first - 192) << 8) + reader.number() + 192;
  if (first === 255) return reader.number(4);
  throw new RangeError("Keys and signatures do not come in parts.");
}

/** The first key block, which is all that Terraform reads. Its checksum is optional, and adds nothing to a signature. */
export function withoutArmor(text: string): Buffer {
  const lines = text.split("\n").map((line) => line.trim());
  const start = lines.indexOf("-----BEGIN PGP PUBLIC KEY BLOCK-----");
  const body = lines.slice(start + 1, lines.indexOf("-----END PGP PUBLIC KEY BLOCK-----", start));
  return Buffer.from(body.filter((line) => !line.includes(":") && !/^=.{4}$/.test(line)).join(""), "base64");
}
