"""What a field for a secret is called. Spaces part the regular expressions, and case does not matter."""

INSIDE_WORDS = {
    "es": "contraseñ contrasena criptograma",
    "pt": "palavra.passe frase.secreta número.d[oe].cartão",
    "de": "passw[oö]rt kennw[oö]rt geheimzahl geheimnummer kartennummer prüfnummer prüfziffer sicherheitsantwort"
    " (?:wiederherstellungs|sicherungs|seed.)(?:phrase|satz|wörter) zugangsdaten schlüssel(?!w[oö]rt)"
    " (?:sicherheits|bestätigungs|verifizierungs|zugangs|einmal|sperr|aktivierungs|kopplungs|herstellungs)code",
    "fr": "mots?.de.passe phrase.(?:secrète|de.passe|de.récupération) cryptogramme numéro.de.(?:la.)?carte"
    " réponse.secrète",
    "it": "parola.d.ordine numero.(?:della|di).carta numero.carta frase.(?:di.recupero|segreta|seed)",
    "pl": "numer.karty fraz[aęy].(?:odzyskiwania|seed)",
    "ru": "парол(?:[ьяюеи]) номер.(?:банковской.)?карты сид.фраз (?:секретн|мнемоническ|кодов)[а-я]+.(?:фраз|слов)"
    " фраз[а-я].(?:для.)?восстановления пин.?код",
    "tr": "şifre(?!le|li) kart.numara kurtarma.(?:ifade|cümle|kelime) gizli.(?:ifade|yanıt|cevap)",
    "id": "kata.sandi nomor.kartu frasa.(?:pemulihan|sandi|rahasia)",
    "vi": "mật.khẩu mật.mã số.thẻ cụm.từ.(?:khôi.phục|bí.mật)",
    "zh": "密码 密碼 口令 密钥 密鑰 金鑰 秘钥 私钥 私鑰 令牌 權杖 卡号 卡號 助记词 助記詞 恢复短语 密保"
    " (?:验证|驗證|校验|安全|确认|確認|认证|認證|动态|動態|授权|授權|激活|配对|配對|恢复|復原|访问|存取)[码碼]",
    "ja": "パスワード パスコード パスフレーズ 暗証番号 合言葉 カード番号 トークン 秘密鍵 秘密の(?:答え|質問)"
    " (?:確認|認証|セキュリティ|アクセス|ワンタイム|ペア設定|復元|バックアップ).?コード"
    " (?:API|セキュリティ|シークレット|暗号化?|共有|アクセス|復元|ライセンス).?キー"
    " (?:リカバリー?|シード|復元).?フレーズ",
    "ko": "비밀.?번호 패스워드 암호(?!화) 카드.?번호 인증.?(?:번호|코드) (?:보안|확인|복구|액세스|페어링).?코드 토큰"
    " (?:API|보안|비밀|개인|공유|복구).?키 (?:복구|시드).?(?:문구|구문)",
    "hi": "पासवर्ड पासकोड पास.?फ़?्रेज़? कूटशब्द ओटीपी सीवीवी टोकन कुंजी कार्ड.(?:नंबर|संख्या) रिकवरी.(?:फ़?्रेज़?|वाक्यांश)",
    "ar": "كلم(?:ة|ات).(?:ال)?(?:مرور|سر) (?:ال)?رقم.(?:ال)?(?:سري|بطاقة) رقم.التعريف.الشخصي"
    " عبارة.(?:ال)?(?:مرور|استرداد|سرية)",
}
"""Those that name a secret wherever they stand, as in a compound or in a script without spaces."""

WHOLE_WORDS = {
    "es": "claves? c[oó]digos? nip número.de.(?:la.)?tarjeta frase.(?:de.recuperación|semilla|secreta)"
    " respuesta.(?:secreta|de.seguridad)",
    "pt": "senhas? chaves? frase.(?:de.recuperação|semente)",
    "de": "(?-i:TAN)",
    "fr": "clés? clefs? jetons? mdp",
    "it": "chiav[ei] codic[ei]",
    "pl": "has[lł](?:o|a|em) haśle kod(?:u|em|y)? klucz(?:a|em|e)? tokenu",
    "ru": "код(?:а|ом|ы)? ключ(?:а|ом|и)? токен[а-я]* пин",
    "tr": r"parola\w* sifre\w* anahtar(?:ı|ını|ınız|ınızı)? kodu(?:nu|nuz|nuzu)? belirteç belirteci",
    "id": "sandi kode kunci",
    "vi": "mã kh(?:óa|oá)",
    "hi": "पिन कोड",
    "ar": "(?:ال)?رمز (?:ال)?مفتاح (?:ال)?كود",
}

HARMLESS = {
    "es": "c[oó]digo.(?:postal|qr|de.(?:país|área|barras)) palabras?.claves?",
    "pt": "palavras?.chaves? código.do.país",
    "fr": "code.(?:postal|qr|pays) mots?.clés?",
    "it": "codice.(?:postale|di.avviamento|qr) parol[ae].chiave",
    "pl": "kod.(?:pocztowy|qr|kraju)",
    "ru": "код.(?:страны|города) (?:qr|штрих).?код",
    "tr": "(?:posta|ülke|alan|qr).kodu anahtar.kelime",
    "id": "kode.(?:pos|negara|qr) kata.kunci",
    "vi": "mã.(?:bưu|vùng|quốc|qr|zip) từ.kh(?:óa|oá)",
    "hi": "(?:पोस्टल|ज़िप|देश).कोड",
    "ar": "(?:ال)?رمز.(?:ال)?(?:بريدي|بلد|دولة)",
}
"""Those that hold one of the words above and name no secret, such as a postal code or a keyword."""
