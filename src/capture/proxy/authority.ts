import { createHash, generateKeyPairSync, type KeyObject, randomBytes, sign, X509Certificate } from 'node:crypto';
import { isIP } from 'node:net';
import { AsnConvert, OctetString } from '@peculiar/asn1-schema';
import * as x509 from '@peculiar/asn1-x509';

const DAY_MS = 24 * 60 * 60 * 1000;
const COMMON_NAME = '2.5.4.3';
const ECDSA_WITH_SHA256 = '1.2.840.10045.4.3.2';

/** A certificate and its private key, in PEM. */
export interface Identity {
  cert: string;
  key: string;
}

const newKeys = () => generateKeyPairSync('ec', { namedCurve: 'P-256' });
const derOf = (publicKey: KeyObject) => publicKey.export({ type: 'spki', format: 'der' });

function nameOf(commonName: string): x509.Name {
  const value = new x509.AttributeValue({ utf8String: commonName });
  return new x509.Name([
    new x509.RelativeDistinguishedName([new x509.AttributeTypeAndValue({ type: COMMON_NAME, value })]),
  ]);
}

const extension = (extnID: string, value: object, critical = false) =>
  new x509.Extension({ extnID, critical, extnValue: new OctetString(AsnConvert.serialize(value)) });

/** A certificate authority for one command. Its private key is only ever in this process's memory. */
export class CertificateAuthority {
  /** In PEM. */
  readonly certificate: string;
  readonly #keys = newKeys();
  readonly #keyId = createHash('sha1').update(derOf(this.#keys.publicKey)).digest();
  // A bundle can hold two of ours, and some clients look an issuer up by its name alone.
  readonly #name = nameOf(`Crew Recorder ${this.#keyId.toString('hex', 0, 6)}`);

  constructor() {
    this.certificate = this.#sign(this.#name, this.#keys.publicKey, [
      extension(x509.id_ce_basicConstraints, new x509.BasicConstraints({ cA: true }), true),
      extension(x509.id_ce_keyUsage, new x509.KeyUsage(x509.KeyUsageFlags.keyCertSign), true),
      extension(x509.id_ce_subjectKeyIdentifier, new x509.SubjectKeyIdentifier(this.#keyId)),
    ]);
  }

  identityFor(host: string): Identity {
    const { publicKey, privateKey } = newKeys();
    const name = new x509.GeneralName(isIP(host) ? { iPAddress: host } : { dNSName: host });
    const keyIdentifier = new x509.KeyIdentifier(this.#keyId);
    const cert = this.#sign(nameOf('Crew Recorder proxy'), publicKey, [
      extension(x509.id_ce_subjectAltName, new x509.SubjectAlternativeName([name])),
      extension(x509.id_ce_keyUsage, new x509.KeyUsage(x509.KeyUsageFlags.digitalSignature), true),
      extension(x509.id_ce_extKeyUsage, new x509.ExtendedKeyUsage([x509.id_kp_serverAuth])),
      extension(x509.id_ce_authorityKeyIdentifier, new x509.AuthorityKeyIdentifier({ keyIdentifier })),
    ]);
    return { cert, key: String(privateKey.export({ type: 'pkcs8', format: 'pem' })) };
  }

  #sign(subject: x509.Name, publicKey: KeyObject, extensions: x509.Extension[]): string {
    const signatureAlgorithm = new x509.AlgorithmIdentifier({ algorithm: ECDSA_WITH_SHA256 });
    const now = Date.now();
    const tbsCertificate = new x509.TBSCertificate({
      version: x509.Version.v3,
      // The first byte keeps the number positive and in its shortest form.
      serialNumber: Uint8Array.of(1, ...randomBytes(15)).buffer,
      signature: signatureAlgorithm,
      issuer: this.#name,
      validity: new x509.Validity({ notBefore: new Date(now - DAY_MS), notAfter: new Date(now + 365 * DAY_MS) }),
      subject,
      subjectPublicKeyInfo: AsnConvert.parse(derOf(publicKey), x509.SubjectPublicKeyInfo),
      extensions: new x509.Extensions(extensions),
    });
    const signature = sign('sha256', new Uint8Array(AsnConvert.serialize(tbsCertificate)), this.#keys.privateKey);
    const signatureValue = new Uint8Array(signature).buffer;
    const signed = new x509.Certificate({ tbsCertificate, signatureAlgorithm, signatureValue });
    return new X509Certificate(new Uint8Array(AsnConvert.serialize(signed))).toString();
  }
}
