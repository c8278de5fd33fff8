"""What shows that a text is not English: its letters, or the common words and endings of screens in Latin script."""

import re

from models.wording import word_set

LETTER = re.compile(
    r"[ßà-öø-ž\u01a0-\u01b0\u0218-\u021b\u0370-\u1fff\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7a3¿¡]",
)
WORDS = word_set(
    # es, pt
    "de la el se para en del con por los las una que y um uma em da ao na nos dos das mais sem pantalla ajustes"
    " dispositivo trabajo usar cambiar acceso llamada mostrar permitir modo bloqueo enviar sistema contactos activar"
    " nombre datos eliminar mensaje mensajes compartir cancelar guardar buscar editar cuenta cuentas correo carpeta"
    " archivo archivos sonido tela ativar adicionar chamada dados acesso nenhum desativar contatos rede excluir"
    " bateria senha abrir texto nome todos todas remover mensagem mensagens salvar conta arquivo pesquisar"
    # de
    " nicht nach aus der mit auf von und oder keine kein ist zum zur zu wird werden alle bei nur ein eine im dem"
    " verwenden aktivieren deaktivieren anzeigen zulassen entfernen abbrechen speichern suchen senden bearbeiten daten"
    " bildschirm anruf zugriff kontakte passwort konto konten nachricht nachrichten ordner akku speicher wlan"
    # fr
    " les des pour et sur du une avec pas votre vos par aucun aucune ne dans est au aux supprimer afficher appareil"
    " ajouter activer utiliser annuler autoriser envoyer ouvrir partager enregistrer rechercher compte nom batterie"
    # it
    " di il della delle dei dell alla su gli nessuna nessun impostazioni schermo dati attiva disattiva notifiche"
    " mostra aggiungi modifica chiamata contatti annulla consenti invia elimina salva cerca messaggio messaggi cartella"
    # pl
    " nie przez jest tylko dla ze ustawienia brak anuluj aplikacje dodaj ekran ekranu powiadomienia tryb wszystkie"
    " wybierz dane danych zawsze zamknij nazwa opcje edytuj zapisz szukaj konta"
    # tr
    " ve ile bir yok daha yeni kapat ekle ayarlar sil uygulama uygulamalar kullan konum cihaz tamam bildirimler arama"
    " izin kaydet hesap ileti dosya"
    # id
    " tidak aplikasi untuk ke yang layar setelan perangkat panggilan kunci aktif dengan dapat hapus buka anda ini dari"
    " gunakan notifikasi pesan kontak suara semua jaringan pilih baru lainnya akun simpan batal kirim cari berkas"
)
ENDING = re.compile(
    r"\w{3}(?:ung|ungen|keit|ieren|iert|ciones|idad|idade|amento|miento|[ai]d[ao]s|zion[ei]|ggio|cj[aei]|[ae]ni[ae]"
    r"|owan[aey]|lar[iu]|leri|kan|asi|nya)$"
)
